// Starts a program so that it, and all that it starts, ends with this process, even if that is killed.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';

export type GuardOptions = {
  folder: string;
  /** Added to this process's variables. Undefined removes one. */
  env?: NodeJS.ProcessEnv | undefined;
  /** Where stdout goes, with stderr inherited. Without it, both are pipes. */
  output?: NodeJS.WriteStream | undefined;
  /** The descriptor of a lock that must stay held until the program has ended. */
  holds?: number | undefined;
  /** `NAME=VALUE` of a variable that only this program has. It finds a descendant that has lost its parent. */
  mark?: string | undefined;
  /** On Windows, the arguments are quoted already. */
  isVerbatim?: boolean | undefined;
};

/** `ending` completes a sentence such as "The agent …". */
export type Exit = { ending: string; isCleanExit: boolean; exitCode: number | null };

export type GuardedProcess = {
  pid: number;
  stdin: Writable;
  stdout: Readable | null;
  stderr: Readable | null;
  /** Settles when the program and all that it started have ended. */
  exited: Promise<Exit>;
  interrupt: () => void;
  end: () => Promise<void>;
};

// The guard reads the program's ID, and acts when its stdin closes, which the kernel does for a killed parent too.
// Clients give each shell command a process group of its own, so it ends the groups of all descendants.
// A server in a session of its own may be no descendant any more, and is known by the mark, which is the guard's $1.
const GUARD = `read leader || exit; read _
if [ -z "$1" ]; then marked=
elif [ -e /proc/self/environ ]; then marked=$(grep -lsF -e "$1" /proc/[0-9]*/environ | cut -d / -f 3)
else marked=$(ps -AEww -o pid= -o pgid= -o command= | MARK=$1 awk -v own=$$ '$2 != own && index($0, ENVIRON["MARK"]) { print $1 }')
fi
kill -0 -$leader || [ -n "$marked" ] || exit
groups="$leader $(ps -A -o pid= -o ppid= -o pgid= | awk -v leader=$leader -v marked=" $(echo $marked) " '
  { parent[$1] = $2; group[$1] = $3 } END { for (id in parent) for (up = id; up > 1; up = parent[up])
  if (group[up] == leader || index(marked, " " up " ")) { print group[id]; break } }' | sort -u)"
signal() { left=1; for group in $groups; do kill -$1 -$group && left=0; done; return $left; }
signal TERM
waits=0; while [ $waits -lt 25 ] && signal 0; do sleep 0.1; waits=$((waits + 1)); done
signal KILL`;

// The program names itself to the guard, so that there is no moment at which it runs unguarded.
const ANNOUNCE = 'echo $$ >&3; exec "$@" 3>&-';

/** A process that has escaped may keep the pipes open for ever. */
const LAST_OUTPUT_MS = 500;

type Started = { child: ChildProcess; endAll: () => Promise<unknown> };

function startOnPosix(file: string, args: string[], { folder, env, output, holds, mark = '' }: GuardOptions): Started {
  const guard = spawn('/bin/sh', ['-c', GUARD, 'sh', mark], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore', holds ?? 'ignore'],
  });
  const guardEnded = once(guard, 'exit').catch(() => {});
  const child = spawn('/bin/sh', ['-c', ANNOUNCE, 'sh', file, ...args], {
    cwd: folder,
    env: { ...process.env, ...env },
    detached: true,
    stdio: ['pipe', output ?? 'pipe', output ? 'inherit' : 'pipe', guard.stdin],
  });
  const endAll = (): Promise<unknown> => {
    guard.stdin?.destroy();
    return guardEnded;
  };
  return { child, endAll };
}

/** Node puts its children in a job that Windows ends with it, so no guard is needed. */
function startOnWindows(
  file: string,
  args: string[],
  { folder, env, output, isVerbatim = false }: GuardOptions,
): Started {
  const streams = { stdout: output ?? 'pipe', stderr: output ? 'inherit' : 'pipe' } as const;
  const child = execa(file, args, {
    cwd: folder,
    env: { ...env },
    buffer: false,
    reject: false,
    windowsVerbatimArguments: isVerbatim,
    ...streams,
  });
  const endAll = async (): Promise<unknown> =>
    child.exitCode === null && execa('taskkill', ['/pid', String(child.pid), '/t', '/f'], { reject: false });
  return { child, endAll };
}

async function drain(streams: Array<Readable | null>): Promise<void> {
  const open = streams.filter((stream) => stream !== null);
  const closed = Promise.allSettled(open.map((stream) => finished(stream)));
  await Promise.race([closed, sleep(LAST_OUTPUT_MS, undefined, { ref: false })]);
  for (const stream of open) stream.destroy();
}

export async function startGuarded(file: string, args: string[], options: GuardOptions): Promise<GuardedProcess> {
  const { child, endAll } = (process.platform === 'win32' ? startOnWindows : startOnPosix)(file, args, options);
  const { pid, stdin, stdout, stderr } = child;
  const exit = once(child, 'exit');
  if (pid === undefined || !stdin) throw await exit.catch((error: unknown) => error).finally(endAll);
  // A program need not read its input.
  stdin.on('error', () => {});
  const exited = exit.then(async ([exitCode, killedBy]): Promise<Exit> => {
    await endAll();
    await drain([stdout, stderr]);
    const ending = killedBy ? `was ended by ${killedBy}` : `exited with code ${exitCode}`;
    return { ending, isCleanExit: exitCode === 0, exitCode };
  });
  const end = async (): Promise<void> => {
    await Promise.all([endAll(), exited]);
  };
  return { pid, stdin, stdout, stderr, exited, interrupt: () => void child.kill('SIGINT'), end };
}
