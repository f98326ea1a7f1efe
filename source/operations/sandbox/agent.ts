// What a client's own sandbox should let an agent's commands reach: what a check reaches, and the board.
import os from 'node:os';
import path from 'node:path';
import { checkoutOf, mainCheckoutFor, sharedGitFolder } from '../../git/checkout.ts';
import { writeConfinedShell } from '../../processes/sandbox/confine.ts';
import { type Access, accessAt, isWithin, pathRules } from '../../processes/sandbox/policy.ts';
import { toolsFor } from '../../processes/sandbox/toolchains.ts';
import { withheldVariables } from '../../processes/sandbox/variables.ts';
import { packagePath } from '../../store/package-files.ts';
import { dataFolder, ensurePrivateFolder, workPath } from '../../store/work/place.ts';
import type { Relay } from '../../store/work/relay.ts';
import { readSandboxChoice } from './choice.ts';

export type AgentSandbox = {
  /** One may lie inside another, and the innermost decides. What none covers can be read. */
  places: Record<Access, string[]>;
  /** The repository, which no command may change: only the runner moves a branch. */
  gitFolder: string | undefined;
  hiddenVariables: string[];
  /** These lead tools to the project's caches, which the setup has filled. */
  variables: Record<string, string>;
  /** For a client that has no sandbox but lets its shell be chosen: writes a confined shell, and gives its path. */
  writeShell: ((withheld: string[]) => string) | undefined;
};

/** Clients keep their own sockets and files in these. */
const leftToClient = (): string[] => [os.tmpdir(), '/tmp', '/var/tmp', '/run', '/var/run'];

export const gitSettings = (): string[] => [
  path.join(os.homedir(), '.gitconfig'),
  ...['config', 'ignore', 'attributes'].map((name) =>
    path.join(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'git', name),
  ),
];

/** A worktree shares the trust that a client gives to this folder. */
export function mainCheckoutOf(worktree: string): string {
  const repository = checkoutOf(worktree);
  return (repository && mainCheckoutFor(repository)) ?? worktree;
}

/** An agent that only reads has no relay. */
export function agentSandbox(root: string, worktree: string, relay: Relay | undefined): AgentSandbox {
  const choice = readSandboxChoice(root);
  const home = workPath(root, 'home');
  ensurePrivateFolder(home);
  const repository = checkoutOf(worktree);
  const gitFolder = repository && sharedGitFolder(repository);
  const project = [gitFolder, mainCheckoutOf(worktree), checkoutOf(path.dirname(root))?.top];
  const policy = {
    writable: [worktree, root, relay?.open ?? [], choice.writable].flat(),
    readable: [...project.filter((each) => each !== undefined), ...choice.readable],
    hidden: [],
    home,
    hasNetwork: false,
  };
  const tools = toolsFor(policy);
  const forBoardCommands = [packagePath('.'), process.execPath, dataFolder(), ...gitSettings()];
  const all = pathRules(policy, [...tools.paths, ...forBoardCommands]).filter(
    ({ named, access }) => access !== 'hide' || !leftToClient().includes(named),
  );
  // A rule that repeats an outer one would only override the person's own rules for the client.
  const rules = all.filter(({ place, access }) => {
    const outer = all.filter((each) => each.place !== place && isWithin(place, each.place));
    return access !== accessAt(place, outer) && access === accessAt(place, all);
  });
  const placesFor = (wanted: Access): string[] =>
    rules.flatMap(({ place, access }) => (access === wanted ? place : []));
  function writeShell({ folder, open }: Relay, withheld: string[]): string {
    const shellPolicy = {
      ...policy,
      readable: [...policy.readable, ...forBoardCommands],
      linked: [...gitSettings(), ...choice.readable, ...choice.writable],
      temporary: open,
      // Such a client can't ask for the network, so it has it if the project's checks do.
      hasNetwork: choice.hasNetwork,
    };
    const variables = { ...Object.fromEntries(withheld.map((name) => [name, undefined])), AGBOARD_HOME: dataFolder() };
    // Clients tell a shell's kind by its name. No agent can write to this folder.
    const file = path.join(folder, 'bash');
    writeConfinedShell(file, shellPolicy, variables);
    return file;
  }
  return {
    writeShell: relay && ((withheld) => writeShell(relay, withheld)),
    places: { read: placesFor('read'), write: placesFor('write'), hide: placesFor('hide') },
    gitFolder,
    hiddenVariables: Object.keys(withheldVariables(undefined)),
    variables: {
      ...tools.variables,
      AGBOARD_HOME: dataFolder(),
      XDG_CACHE_HOME: path.join(home, '.cache'),
      npm_config_cache: path.join(home, '.npm'),
    },
  };
}
