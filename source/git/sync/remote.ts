// Fetching and pushing one branch, without ever hanging on a remote or on a prompt that nobody can answer.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { BoardError } from '../../model/errors.ts';
import { shorten } from '../../text/length.ts';
import { INHERITED } from '../run.ts';
import { trackingRef } from '../tracking-ref.ts';
import { WITHOUT_HOOKS } from './commits.ts';

export type Contact = {
  /** How long the remote may stay silent. A transfer that makes progress can take any time. */
  patienceMs: number;
  /** Git may ask for a password on the terminal, and is given all the time that takes. */
  isInteractive?: boolean;
  /** Called once the remote has been silent for `SILENCE_MS`. */
  onSilence?: () => void;
};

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

type Answer = { isOk: boolean; stdout: string; complaint: string };

async function contactRemote(
  { root, remote }: RemoteBranch,
  config: string[],
  args: string[],
  contact: Contact,
): Promise<Answer> {
  const { isInteractive = false, patienceMs, onSilence } = contact;
  // Not through execa, whose loading would be a tenth of a claim's time.
  const child = spawn('git', [...[...WITHOUT_HOOKS, ...config].flatMap((setting) => ['-c', setting]), ...args], {
    cwd: root,
    env: { ...process.env, ...INHERITED, LC_ALL: 'C', ...(!isInteractive && NO_PROMPTS) },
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
    return { isOk: exitCode === 0, stdout, complaint: exitCode === 0 ? '' : complaintIn(stderr) };
  } finally {
    for (const timer of timers) clearTimeout(timer);
  }
}

/** Brings the tracking ref up to date, and deletes it if the remote has no such branch. */
export async function fetchBranch(target: RemoteBranch, contact: Contact): Promise<void> {
  const { remote, branch } = target;
  // The refspec is a pattern, since fetching a missing branch by its plain name is an error.
  const refspec = `+refs/heads/${branch}*:${trackingRef(remote, branch)}*`;
  const options = [
    '--progress',
    '--prune',
    '--no-tags',
    '--no-write-fetch-head',
    '--no-recurse-submodules',
    '--refmap=',
  ];
  const config = ['fetch.pruneTags=false', `remote.${remote}.pruneTags=false`];
  const { isOk, complaint } = await contactRemote(
    target,
    config,
    ['fetch', ...options, '--', remote, refspec],
    contact,
  );
  if (!isOk) throw new RemoteError(`${remote} can't be reached. ${complaint}`);
}

/** Never forces. Gives the remote's reason for a refusal, which is also the result when another clone pushed first. */
export async function pushCommit(target: RemoteBranch, commit: string, contact: Contact): Promise<string | undefined> {
  const { remote, branch } = target;
  // A single-branch clone has no fetch rule for this branch, and without one a push leaves the tracking ref behind.
  const config = [
    `remote.${remote}.fetch=+refs/heads/${branch}:${trackingRef(remote, branch)}`,
    `remote.${remote}.mirror=false`,
  ];
  const options = ['--porcelain', '--progress', '--no-verify', '--no-follow-tags', '--no-recurse-submodules'];
  const args = ['push', ...options, '--', remote, `${commit}:refs/heads/${branch}`];
  const { isOk, stdout, complaint } = await contactRemote(target, config, args, contact);
  if (isOk) return undefined;
  const verdict = /^!\t\S+\t(.*)$/m.exec(stdout)?.[1];
  if (verdict && !verdict.includes('[remote failure]')) return `${verdict} ${complaint}`.trim();
  throw new RemoteError(`${remote} can't be reached. ${complaint}`);
}
