// Starts short programs from shells that are kept for a while. A landing starts git some sixty times, and forking Node
// for each takes longer than git does. A shell also finishes its command if this process is interrupted or killed.
import { type ChildProcess, spawn } from 'node:child_process';
import fs from 'node:fs';
import type { Socket } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { type RunOptions, type RunResult, runDirectly } from './run-directly.ts';

/** `holds` is the descriptor of a lock that must stay held until the program has ended. */
export type ShellOptions = RunOptions & { holds?: number | undefined };

const IDLE_MS = 30_000;

export const shellQuoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

function commandLine(command: string[], { folder, env = {} }: RunOptions): string {
  const settings = Object.entries(env).map(([name, value]) =>
    value === undefined ? `unset ${name}` : `export ${name}=${shellQuoted(value)}`,
  );
  return [`cd -P ${shellQuoted(path.resolve(folder))}`, ...settings, `exec ${command.map(shellQuoted).join(' ')}`].join(
    ' && ',
  );
}

class Shell {
  /** Takes the program's input and output, so that it meets no closed pipe. */
  private readonly files = fs.mkdtempSync(path.join(os.tmpdir(), 'agboard-shell-'));
  private readonly child: ChildProcess;
  private onEnd: (status: string) => void = () => {};
  isAlive = true;

  constructor(holds: number | undefined) {
    this.child = spawn('/bin/sh', ['-s', this.files], {
      cwd: this.files,
      detached: true,
      stdio: ['pipe', 'pipe', 'ignore', holds ?? 'ignore'],
    });
    const onExit = (): void => {
      this.isAlive = false;
      this.onEnd('');
    };
    this.child.on('exit', onExit).on('error', onExit).unref();
    this.child.stdout?.on('data', (status: Buffer) => this.onEnd(`${status}`.trim()));
    this.child.stdin?.on('error', () => {}).write(`trap 'rm -rf "$1"' EXIT; trap exit PIPE\n`);
  }

  async run(command: string[], options: RunOptions): Promise<RunResult> {
    const input = options.input === undefined ? '/dev/null' : 'in';
    if (options.input !== undefined) fs.writeFileSync(path.join(this.files, input), options.input);
    const pipe = this.child.stdout as Socket;
    const status = await new Promise<string>((resolve) => {
      this.onEnd = resolve;
      pipe.ref();
      this.child.stdin?.write(`(${commandLine(command, options)}) <${input} >out 2>err 3>&-; echo $?\n`);
    });
    pipe.unref();
    if (!status) return { isOk: false, isInstalled: true, stdout: Buffer.alloc(0), stderr: 'It was killed.' };
    return {
      isOk: status === '0',
      isInstalled: status !== '127',
      stdout: this.take('out'),
      stderr: `${this.take('err')}`,
    };
  }

  close(): void {
    this.child.stdin?.end();
  }

  /** Each program gets new files, since one that a hook left running may go on writing. */
  private take(name: string): Buffer {
    const file = path.join(this.files, name);
    const bytes = fs.readFileSync(file);
    fs.unlinkSync(file);
    return bytes;
  }
}

/** `inherited` is what the shell got at its start: this process's variables, and the inode of the lock that it holds. */
const idle = new Set<{ shell: Shell; inherited: string; timer: NodeJS.Timeout }>();

/** The variables of `env` must have names that a shell takes. */
export async function runToTheEnd(command: [string, ...string[]], options: ShellOptions): Promise<RunResult> {
  if (process.platform === 'win32') return runDirectly(command, options);
  const inherited = JSON.stringify([process.env, options.holds && fs.fstatSync(options.holds).ino]);
  const waiting = [...idle].findLast((each) => each.inherited === inherited && each.shell.isAlive);
  if (waiting && idle.delete(waiting)) clearTimeout(waiting.timer);
  const shell = waiting?.shell ?? new Shell(options.holds);
  try {
    return await shell.run(command, options);
  } finally {
    const entry = { shell, inherited, timer: setTimeout(() => idle.delete(entry) && shell.close(), IDLE_MS).unref() };
    idle.add(entry);
  }
}
