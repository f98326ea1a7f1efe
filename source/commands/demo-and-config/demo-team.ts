// The demo's scripted planner, workers and reviewers, under a real runner that ends with this process.
import { setTimeout as sleep } from 'node:timers/promises';
import { BoardError } from '../../model/errors.ts';
import { type ExampleCopy, examplePath } from '../../operations/boards/example.ts';
import { listRunners } from '../../operations/team/agents.ts';
import { ownCommand } from '../../operations/team/launch.ts';
import { type GuardedProcess, startGuarded } from '../../processes/guarded.ts';
import { isAlive } from '../../processes/is-alive.ts';

export const GOAL = 'Get the shop ready for the sale';

// The agents only play a script that comes with agboard, so the demo needs no sandbox installed.
const FLAGS = [
  ...['--jobs=3', '--ahead', '--reviewer=same', '--as=scripted', '--acp', '--no-sandbox'],
  '--check=node --test --test-reporter=spec',
];
const POLL_MS = 50;

export class ScriptedTeam {
  /** What the runner has said. */
  output = '';
  private runner: GuardedProcess | undefined;
  private hasEnded = false;

  constructor(
    private readonly copy: ExampleCopy,
    private readonly isUnattended: boolean,
  ) {}

  get agentCommand(): string[] {
    return [process.execPath, examplePath('scripted-agent/main.mjs'), ...(this.isUnattended ? ['--unattended'] : [])];
  }

  /** Returns once the runner is at work. */
  async start(): Promise<void> {
    await this.stop();
    const { root, folder } = this.copy;
    const [file, ...leading] = ownCommand(root);
    const runner = await startGuarded(file, [...leading, 'run', ...FLAGS, '--', ...this.agentCommand], { folder });
    this.runner = runner;
    this.hasEnded = false;
    runner.stdout?.resume();
    runner.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.output += text;
    });
    void runner.exited.then(() => {
      this.hasEnded ||= this.runner === runner;
    });
    for (; listRunners(root).length === 0; await sleep(POLL_MS)) this.requireAlive();
  }

  requireAlive(): void {
    if (this.hasEnded) throw new BoardError('board_unavailable', 'The scripted agents have stopped.', this.output);
  }

  /** For when there is no time to wait. Its agents' guards end them. */
  killAtOnce(): void {
    if (this.runner && !this.hasEnded && isAlive(this.runner.pid)) process.kill(this.runner.pid, 'SIGKILL');
  }

  async stop(): Promise<void> {
    await this.runner?.end();
  }
}
