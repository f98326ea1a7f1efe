// Runs a project's command in the sandbox, with the policy that the project and the person's choice give.
import path from 'node:path';
import { checkoutOf, sharedGitFolder } from '../../git/checkout.ts';
import { askGit, INHERITED } from '../../git/run.ts';
import { MESSAGE_FILE, makeStandIn, quoted, RUN_THEN_PACK, takeMessage, takeStaged } from '../../git/work/stand-in.ts';
import type { CommandOptions, CommandResult } from '../../processes/run-command.ts';
import { runConfined } from '../../processes/sandbox/confine.ts';
import { jsonPlaceholdersIn } from '../../processes/sandbox/placeholders.ts';
import { dataFolder, workPath } from '../../store/work/place.ts';
import { readSandboxChoice, withScratch } from '../../store/work/sandbox.ts';
import { isOwnFolder } from '../../store/work/worktree-files.ts';
import { requireProvenSandbox } from './choice.ts';

/** The board, the user's checkout, and the top of the checkout or worktree in which a command runs. */
export type Site = { root: string; checkout: string; top: string };

type Needs = {
  /** A setup has the network. A setup and a hook get a stand-in for git's folder. */
  kind: 'check' | 'setup' | 'hook';
  readable?: string[];
  /** Gets the stand-in before it goes. */
  afterwards?: (standIn: string, result: CommandResult) => Promise<void> | void;
};

const gitSettings = new Map<string, Promise<string>>();

/** Tests that commit need a name. The rest of the person's git settings may hold credentials, or name hidden files. */
async function harmlessGitSettings(checkout: string): Promise<string> {
  const wanted = '^(user\\.(name|email)|init\\.defaultbranch|safe\\.directory|(filter\\.lfs|hook)\\..*)$';
  const entries = (await askGit(checkout, ['config', '-z', '--global', '--includes', '--get-regexp', wanted])) ?? '';
  const lines = [...entries.matchAll(/(\w+)\.(?:([^\n\0]+)\.)?(\w+)\n([^\0]*)/g)].map(
    ([, section, name, key, value = '']) =>
      `[${section}${name ? ` ${quoted(name)}` : ''}]\n${key} = ${quoted(value)}\n`,
  );
  return lines.join('');
}

/** `command` gets the path of the stand-in, if there is one. */
export async function runInSandbox(
  { root, checkout, top }: Site,
  command: (standIn: string | undefined) => string[],
  options: CommandOptions,
  { kind, readable = [], afterwards }: Needs,
): Promise<CommandResult> {
  await requireProvenSandbox();
  const choice = readSandboxChoice(root);
  const repository = checkoutOf(checkout);
  const home = workPath(root, 'home');
  // The post-merge hook runs in the user's checkout, which stays read-only.
  const isWritable = isOwnFolder(root, top);
  if (!gitSettings.has(checkout)) gitSettings.set(checkout, harmlessGitSettings(checkout));
  // Git LFS writes to its storage even for `git status`.
  const gitconfig = `${await gitSettings.get(checkout)}[lfs]\nstorage = ${quoted(path.join(home, '.lfs'))}\n`;
  const files = (scratch: string): Record<string, string> => ({
    gitconfig,
    pointer: `gitdir: ${scratch}/git\n`,
    json: '{}\n',
  });
  return withScratch(root, files, async (scratch) => {
    const standIn = isWritable && kind !== 'check' ? path.join(scratch, 'git') : undefined;
    if (standIn) await makeStandIn(top, standIn);
    const gitVariables = {
      ...INHERITED,
      GIT_INDEX_FILE: undefined,
      GIT_CONFIG_SYSTEM: path.join(scratch, 'gitconfig'),
    };
    const result = await runConfined(
      command(standIn),
      { ...options, env: { ...gitVariables, ...options.env } },
      {
        writable: [isWritable ? top : [], standIn ?? [], choice.writable].flat(),
        readable: [
          checkout,
          top,
          repository ? sharedGitFolder(repository) : root,
          scratch,
          ...readable,
          ...choice.readable,
        ],
        hidden: [dataFolder()],
        home,
        hasNetwork: kind === 'setup' || choice.hasNetwork,
        linked: [...choice.readable, ...choice.writable],
        replaced: standIn
          ? [{ file: path.join(top, '.git'), by: path.join(scratch, 'pointer') }]
          : [...new Set([top, options.folder])]
              .flatMap(jsonPlaceholdersIn)
              .map((file) => ({ file, by: path.join(scratch, 'json') })),
      },
    );
    if (standIn) await afterwards?.(standIn, result);
    return result;
  });
}

/** `gitArgs` run the hook. What pre-commit stages, and what other hooks make of the message, is all that comes out. */
export function runHookInSandbox(
  site: Site,
  { event, gitArgs, readable }: { event: string; gitArgs: string[]; readable: string[] },
  options: CommandOptions,
): Promise<CommandResult> {
  const message = gitArgs.find((each) => path.basename(each) === MESSAGE_FILE);
  const command = (standIn: string | undefined): string[] => {
    if (!standIn) return ['git', ...gitArgs];
    const args = gitArgs.map((each) => (each === message ? path.join(standIn, MESSAGE_FILE) : each));
    const pack = event === 'pre-commit' ? ['/bin/sh', '-c', RUN_THEN_PACK, standIn] : [];
    return [...pack, 'git', `--git-dir=${standIn}`, ...args];
  };
  const afterwards: Needs['afterwards'] = async (standIn, { isCleanExit }) => {
    if (isCleanExit && event === 'pre-commit') await takeStaged(options, standIn);
    if (isCleanExit && message) takeMessage(message, standIn);
  };
  return runInSandbox(site, command, options, { kind: 'hook', readable, afterwards });
}
