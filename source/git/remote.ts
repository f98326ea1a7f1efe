// Fetching and pushing one branch, without ever hanging on a remote or on a prompt that nobody can answer.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { BoardError } from '../model/errors.ts';
import type { CommandOptions } from '../processes/run-command.ts';
import { shorten } from '../text/length.ts';
import { hooksOf, withoutHooks } from './hooks.ts';
import { askGit, configured, gitError, INHERITED, NO_HOUSEKEEPING } from './run.ts';
import { trackingRef } from './tracking-ref.ts';

/** For the board's branch. */
export type Contact = {
  /** How long the remote may stay silent. A transfer that makes progress can take any time. */
  patienceMs: number;
  /** Git may ask for a password on the terminal, and is given all the time that takes. */
  isInteractive?: boolean;
  /** Called once the remote has been silent for `SILENCE_MS`. */
  onSilence?: () => void;
};

/** For code, git runs like a project's command, since a push runs the user's pre-push hook. */
const isForCode = (contact: Contact | CommandOptions): contact is CommandOptions => 'folder' in contact;

/** `root` is the top of the repository, which a relative URL counts from. */
export type RemoteBranch = { root: string; remote: string; branch: string };

export const SILENCE_MS = 5000;

export class RemoteError extends BoardError {
  constructor(
    message: string,
    readonly isSilent: boolean = false,
  ) {
    super('git_failed', message, 'Nothing is lost: the board works offline, and the next sync tries again.');
  }
}

const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
};
const NOISE =
  /^(remote: )?(\w[\w ]+: +\d|Total \d|Delta compression|hint:|To |From |Please make sure|and the repository|error: failed to push|\s*$)/;
const PASSWORD = /(?<=:\/\/)[^/@\s]+@/g;
const WANTS_LOGIN =
  /terminal prompts disabled|could not read (Username|Password)|Permission denied \(|Authentication failed/;

function complaintIn(stderr: string): string {
  const lines = stderr.split(/[\r\n]/).filter((line) => !NOISE.test(line));
  const text = shorten(
    lines
      .map((line) =>
        line
          .replace(/^(fatal|error|remote): /, '')
          .trim()
          .replace(/[\w'"]$/, '$&.'),
      )
      .join(' '),
    500,
  );
  return WANTS_LOGIN.test(stderr)
    ? `It wants a login, which \`agboard sync\` on a terminal can ask for. ${text}`
    : text;
}

function endProcessGroup(pid: number): void {
  try {
    process.kill(process.platform === 'win32' ? pid : -pid);
  } catch {
    // Git has just ended by itself.
  }
}

type Answer = { isOk: boolean; stdout: string; stderr: string };

async function runPatiently(
  { root, remote }: RemoteBranch,
  args: string[],
  env: NodeJS.ProcessEnv,
  { isInteractive = false, patienceMs, onSilence }: Contact,
): Promise<Answer> {
  // Not through execa, whose loading would be a tenth of a claim's time.
  const child = spawn('git', args, {
    cwd: root,
    env: { ...process.env, ...env, LC_ALL: 'C' },
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
    // Detached, git and its ssh have no terminal to prompt on, and can be ended together.
    detached: !isInteractive && process.platform !== 'win32',
  });
  const timers: NodeJS.Timeout[] = [];
  const silence = new Promise<never>((_, reject) => {
    if (isInteractive) return;
    const giveUp = (): void => {
      if (child.pid) endProcessGroup(child.pid);
      child.stdout.destroy();
      child.stderr.destroy();
      reject(new RemoteError(`${remote} did not answer within ${patienceMs / 1000} s.`, true));
    };
    timers.push(
      setTimeout(() => onSilence?.(), SILENCE_MS),
      setTimeout(giveUp, patienceMs),
    );
  });
  let [stdout, stderr] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    stdout += text;
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr += text;
    for (const timer of timers) timer.refresh();
  });
  try {
    const [exitCode] = await Promise.race([once(child, 'close'), silence]);
    return { isOk: exitCode === 0, stdout, stderr };
  } finally {
    for (const timer of timers) clearTimeout(timer);
  }
}

async function runAsCommand(args: string[], env: NodeJS.ProcessEnv, options: CommandOptions): Promise<Answer> {
  const { runCommand } = await import('../processes/run-command.ts');
  const { isCleanExit, ending, tail } = await runCommand('git', args, { ...options, env: { ...options.env, ...env } });
  return { isOk: isCleanExit, stdout: tail, stderr: tail || `It ${ending}.` };
}

async function contactRemote(
  target: RemoteBranch,
  config: string[],
  [verb, ...rest]: ['fetch' | 'push', ...string[]],
  contact: Contact | CommandOptions,
): Promise<Answer> {
  const mayPrompt = !isForCode(contact) && contact.isInteractive;
  const env = { ...INHERITED, GIT_INDEX_FILE: undefined, ...(!mayPrompt && NO_PROMPTS) };
  const { isOk, stdout, stderr } = isForCode(contact)
    ? await runAsCommand([...configured([...NO_HOUSEKEEPING, ...config]), verb, '--quiet', ...rest], env, contact)
    : await runPatiently(target, [...configured(config), verb, '--progress', ...rest], env, contact);
  return { isOk, stdout, stderr: stderr.replace(PASSWORD, '') };
}

function failure(
  { remote }: RemoteBranch,
  what: string,
  stderr: string,
  contact: Contact | CommandOptions,
): BoardError {
  if (!isForCode(contact)) return new RemoteError(`${remote} can't be reached. ${complaintIn(stderr)}`);
  const reason = 'Mend what git names, then try again. It must need no password prompt.';
  return gitError(`git could not ${what}: ${stderr}`, reason);
}

/** As it was last fetched. */
export function trackedTip(
  folder: string,
  { remote, branch }: Omit<RemoteBranch, 'root'>,
): Promise<string | undefined> {
  return askGit(folder, ['rev-parse', '--verify', '--quiet', `${trackingRef(remote, branch)}^{commit}`]);
}

/** Brings the tracking ref up to date, and deletes it if the remote has no such branch. */
export async function fetchBranch(target: RemoteBranch, contact: Contact | CommandOptions): Promise<void> {
  const { root, remote, branch } = target;
  // The refspec is a pattern, since fetching a missing branch by its plain name is an error.
  const refspec = `+refs/heads/${branch}*:${trackingRef(remote, branch)}*`;
  const only = ['--prune', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--refmap='];
  const config = [...(await withoutHooks(root)), 'fetch.pruneTags=false', `remote.${remote}.pruneTags=false`];
  const { isOk, stderr } = await contactRemote(target, config, ['fetch', ...only, '--', remote, refspec], contact);
  if (!isOk) throw failure(target, `fetch ${branch} from ${remote}`, stderr, contact);
}

/** Runs the pre-push hook in git's place, with the arguments and the input that git would give it. */
export type PrePush = (args: string[], input: string) => Promise<void>;

/**
 * Never forces. Code goes through the user's pre-push hook, in `contact.folder`, and its refusal is an error.
 * For the board's branch this gives the remote's reason for a refusal, as when another clone has pushed first.
 */
export async function pushCommit(
  target: RemoteBranch,
  commit: string,
  contact: Contact | CommandOptions,
  prePush?: PrePush,
): Promise<string | undefined> {
  const { root, remote, branch } = target;
  const isCode = isForCode(contact);
  const url = isCode ? await askGit(root, ['remote', 'get-url', '--push', '--', remote]) : undefined;
  const address = url?.startsWith('.') ? `${root}/${url}` : remote;
  if (prePush) {
    const old = (await trackedTip(root, target)) ?? '0'.repeat(commit.length);
    const shown = (address === remote ? (url ?? remote) : address).replace(PASSWORD, '');
    await prePush([address, shown], `${commit} ${commit} refs/heads/${branch} ${old}\n`);
  }
  // A single-branch clone has no fetch rule for this branch, and without one a push leaves the tracking ref behind.
  const config = [
    ...(isCode && !prePush ? [(await hooksOf(root)).setting] : await withoutHooks(root)),
    `remote.${remote}.fetch=+refs/heads/${branch}:${trackingRef(remote, branch)}`,
    `remote.${remote}.mirror=false`,
  ];
  const flags = ['--no-follow-tags', ...(isCode ? [] : ['--porcelain', '--no-verify', '--no-recurse-submodules'])];
  const push = [...flags, '--', address, `${commit}:refs/heads/${branch}`];
  const { isOk, stdout, stderr } = await contactRemote(target, config, ['push', ...push], contact);
  if (isOk) return undefined;
  const verdict = isCode ? undefined : /^!\t\S+\t(.*)$/m.exec(stdout)?.[1];
  if (verdict && !verdict.includes('[remote failure]')) return `${verdict} ${complaintIn(stderr)}`.trim();
  throw failure(target, `push ${branch} to ${remote}`, stderr, contact);
}
