// Runs a command under a policy, and proves that this machine can.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { BoardError } from '../../model/errors.ts';
import { findProgram } from '../find-program.ts';
import { type CommandOptions, type CommandResult, runCommand } from '../run-command.ts';
import { shellQuoted } from '../shells.ts';
import { bubblewrapArguments, bubblewrapRemedy } from './bubblewrap.ts';
import { isWithin, type Policy, pathRules } from './policy.ts';
import { seatbeltArguments } from './seatbelt.ts';
import { toolsFor } from './toolchains.ts';
import { withheldVariables } from './variables.ts';

function unavailable(cause: string, remedy: string): BoardError {
  return new BoardError(
    'sandbox_unavailable',
    `The project's commands can't be confined: ${cause}`,
    `${remedy} With --no-sandbox, or after \`agboard sandbox --off\`, they run agents' code with all your rights.`,
  );
}

function sandboxProgram(): string {
  if (process.platform === 'darwin') return '/usr/bin/sandbox-exec';
  if (process.platform !== 'linux')
    throw unavailable('this system has no sandbox.', 'On Windows, run agboard in WSL (`wsl --install`).');
  const program = findProgram('bwrap', '/');
  if (!program) throw unavailable('bubblewrap is not installed.', bubblewrapRemedy(undefined));
  return program;
}

// Links are made from inside, since a command may have left a link that leads out of its home.
const LINK_THEN_RUN = `while [ "$1" != -- ]; do
  { mkdir -p "\${2%/*}" && ln -sn "$1" "$2"; } 2>/dev/null; shift 2
done; cd "$2" && shift 2 && exec "$@"`;

/** Pairs of a path in the person's home and the link to it that the command's home still lacks. */
function missingLinks(paths: string[], home: string): string[] {
  return paths
    .filter((each) => isWithin(each, os.homedir()) && !isWithin(home, each) && fs.existsSync(each))
    .map((each) => [each, path.join(home, path.relative(os.homedir(), each))] as const)
    .filter(([, link]) => !fs.existsSync(link))
    .flat();
}

/** The words that a folder and a command follow, and the variables to start them with. */
function confinement(policy: Policy): { words: string[]; env: NodeJS.ProcessEnv } {
  const program = sandboxProgram();
  const { home, hasNetwork, temporary } = policy;
  fs.mkdirSync(home, { recursive: true, mode: 0o700 });
  const tools = toolsFor(policy);
  const rules = pathRules({ ...policy, writable: policy.writable.concat(temporary ?? []) }, tools.paths);
  const args =
    process.platform === 'darwin'
      ? seatbeltArguments(rules, hasNetwork)
      : bubblewrapArguments(rules, hasNetwork, policy.replaced);
  const links = missingLinks([...tools.homePaths, ...(policy.linked ?? [])], home);
  return {
    words: [program, ...args, '/bin/sh', '-c', LINK_THEN_RUN, 'sh', ...links, '--'],
    env: {
      ...withheldVariables(hasNetwork ? tools.registrySettings : undefined),
      ...tools.variables,
      HOME: home,
      TMPDIR: temporary ?? '/tmp',
    },
  };
}

export async function runConfined(command: string[], options: CommandOptions, policy: Policy): Promise<CommandResult> {
  // macOS can't give a command a /tmp of its own.
  const temporary = process.platform === 'darwin' ? fs.mkdtempSync('/tmp/agboard-') : undefined;
  try {
    const { words, env } = confinement({ ...policy, temporary });
    const [program = '', ...args] = [...words, fs.realpathSync(options.folder), ...command];
    return await runCommand(program, args, { ...options, env: { ...env, ...options.env } });
  } finally {
    if (temporary) await fs.promises.rm(temporary, { recursive: true, force: true });
  }
}

/** Writes a script that acts as bash does, but under the policy. */
export function writeConfinedShell(file: string, policy: Policy, variables: NodeJS.ProcessEnv): void {
  const { words, env } = confinement(policy);
  const settings = Object.entries({ ...env, ...variables });
  const removed = settings.flatMap(([name, value]) => (value === undefined ? ['-u', name] : []));
  const given = settings.flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
  const start = ['/usr/bin/env', ...removed, ...given, ...words].map(shellQuoted).join(' ');
  const shell = shellQuoted(findProgram('bash', '/') ?? '/bin/sh');
  fs.writeFileSync(file, `#!/bin/sh\nexec ${start} "$(pwd -P)" ${shell} "$@"\n`, { mode: 0o700 });
}

const PROBE = 'echo > open/written; echo > ../read-only/written; cat ../hidden/secret > open/copied; exit 0';

/** Throws `sandbox_unavailable` unless a command starts in the sandbox and is held by it. */
export async function proveSandbox(): Promise<void> {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'agboard-probe-'));
  const at = (name: string): string => path.join(scratch, name);
  try {
    for (const name of ['work/open', 'read-only', 'hidden']) fs.mkdirSync(at(name), { recursive: true });
    fs.writeFileSync(at('hidden/secret'), 'secret');
    const { isCleanExit, ending, tail } = await runConfined(
      ['/bin/sh', '-c', PROBE],
      { folder: at('work'), timeoutSeconds: 30 },
      { writable: [at('work')], readable: [scratch], hidden: [at('hidden')], home: at('home'), hasNetwork: false },
    );
    const remedy = process.platform === 'linux' ? bubblewrapRemedy(tail) : 'Start agboard outside any other sandbox.';
    if (!isCleanExit || !fs.existsSync(at('work/open/written')))
      throw unavailable(tail || `the sandbox ${ending}.`, remedy);
    if (fs.existsSync(at('read-only/written')) || fs.readFileSync(at('work/open/copied'), 'utf8') !== '')
      throw unavailable('a trial command got out of the sandbox.', `Check what ${sandboxProgram()} is.`);
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
