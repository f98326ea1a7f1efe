// Tells the person's own command of what needs them, and of what has finished.
import type { Board } from '../model/board.ts';
import { formatTime } from '../model/time.ts';
import { showTask } from '../operations/reading/show.ts';
import { readSandboxChoice } from '../operations/sandbox/choice.ts';
import { followBoard, readBoard } from '../operations/waits/follow.ts';
import { startAside } from '../processes/aside.ts';
import type { RunEvent, RunOptions, RunReport } from './options.ts';

export class Notifier {
  /** The tasks that this runner has worked on, with their titles. */
  private readonly titles = new Map<number, string>();
  private readonly toldQuestions = new Set<string>();
  private readonly stopFollowing: () => void;
  private looking: Promise<unknown> = Promise.resolve();
  private hasWarned = false;

  constructor(
    private readonly root: string,
    private readonly command: string,
    private readonly options: RunOptions,
  ) {
    // An agent may ask and then wait, so a question can't be left until its try has ended.
    this.stopFollowing = followBoard(root, { onBoard: (board) => this.lookForQuestions(board), onError: () => {} });
  }

  hear(event: RunEvent): void {
    if (event.kind === 'start' || event.kind === 'finish') this.titles.set(event.taskId, event.title);
    if (event.kind === 'permission') this.send('permission', event.taskId, { permission: event.request });
    if (event.kind === 'pause')
      this.send('pause', null, { client: event.client, cause: event.cause, until: event.until });
    if (event.kind === 'waiting') this.lookForSandboxQuestion();
    if (event.kind !== 'finish') return;
    if (event.outcome === 'done') this.send('finish', event.taskId, { landed: event.landed ?? null });
    if (event.outcome === 'submitted' && !event.isHeldUp) this.send('review', event.taskId, {});
    if (event.outcome === 'pending' || event.outcome === 'asked') this.lookForQuestions();
  }

  /** Without a report, the runner has ended with an error. */
  async close(report: RunReport | undefined): Promise<void> {
    this.stopFollowing();
    await this.looking;
    this.send('finish', null, { stoppedBy: report?.stoppedBy ?? 'error', waiting: report?.waiting ?? [] });
  }

  private lookForSandboxQuestion(): void {
    const { question } = readSandboxChoice(this.root);
    if (!question || this.toldQuestions.has(question.askedAt)) return;
    this.toldQuestions.add(question.askedAt);
    this.send('sandbox', null, { command: question.command });
  }

  private lookForQuestions(known?: Board): void {
    const look = async (): Promise<void> => {
      const board = known ?? (await readBoard(this.root));
      for (const id of this.titles.keys()) {
        if (board.open.get(id)?.agentStatus !== 'pending') continue;
        const { pendingRequestId, pendingRequest } = await showTask(this.root, id);
        if (!pendingRequest || this.toldQuestions.has(`${id} ${pendingRequestId}`)) continue;
        this.toldQuestions.add(`${id} ${pendingRequestId}`);
        this.send('question', id, { question: pendingRequest.question, choices: pendingRequest.choices });
      }
    };
    // A board that can't be read now is looked at again when it changes.
    this.looking = this.looking.then(look).catch(() => {});
  }

  private send(kind: string, taskId: number | null, details: object): void {
    const title = taskId === null ? null : (this.titles.get(taskId) ?? null);
    const input = `${JSON.stringify({ kind, at: formatTime(), board: this.root, taskId, title, ...details })}\n`;
    startAside(this.command, { folder: this.options.folder, input }, (ending) => {
      if (!this.hasWarned) this.options.onEvent({ kind: 'warning', message: `The --notify command ${ending}.` });
      this.hasWarned = true;
    });
  }
}
