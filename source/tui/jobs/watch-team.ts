// Follows the runners, the commands that wait for approval, and each task's unlanded work.

import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Board } from '../../model/board.ts';
import type { TaskSummary } from '../../model/summary.ts';
import { needsApproval } from '../../model/team/trust.ts';
import type { Local } from '../../model/work/stage.ts';
import type { WorkChanges } from '../../operations/review/work-status.ts';
import { loadOperations, showTeam } from '../actions/changes.ts';
import type { Ui } from '../state/state.ts';
import type { Team } from '../state/team.ts';
import { sessionOf } from './background.ts';

const LOOK_MILLISECONDS = 300;
/** `agboard trust` changes no board file, so approvals are read by the clock too. */
const COMMANDS_MILLISECONDS = 2000;
/** Git is asked at once when a task's file changes. Edits in its worktree are found by the clock. */
const CHANGES_MILLISECONDS = 20_000;

type Step = (board: Board) => Promise<void>;

/** A failure is passed over: the next look tries again, and an action that needs the same files says what is wrong. */
async function repeat(ui: Ui, signal: AbortSignal, step: Step): Promise<void> {
  while (!signal.aborted) {
    await step(ui.state.board).catch(() => {});
    await sleep(LOOK_MILLISECONDS, undefined, { ref: false });
  }
}

const readWork = async (board: Board): Promise<Local> => (await loadOperations()).readLocalWork(board);

async function showWork(ui: Ui, board: Board): Promise<void> {
  showTeam(ui, await readWork(board).catch(() => ({})));
}

/** A quick agent can submit between two looks, and its work must not seem to wait for review while it is checked. */
export async function lookAtNewSubmissions(ui: Ui, board: Board): Promise<void> {
  const isNew = ({ id, branch, submittedAt }: TaskSummary): boolean =>
    Boolean(branch && submittedAt) && ui.state.board.tasks.get(id)?.submittedAt !== submittedAt;
  if ([...board.open.values()].some(isNew)) await showWork(ui, board);
}

export async function watchTeam(ui: Ui, signal: AbortSignal): Promise<void> {
  const operations = await loadOperations();
  const show = async <Key extends keyof Team>(key: Key, value: Team[Key]): Promise<void> => {
    if (isDeepStrictEqual(value, ui.state.team[key])) return;
    await ui.run(() => (signal.aborted ? undefined : showTeam(ui, { [key]: value })));
  };

  let commandsRead = { board: undefined as Board | undefined, at: 0 };
  repeat(ui, signal, async (board) => {
    const { runners, killed, records } = ui.state.team;
    if (!isDeepStrictEqual(await readWork(board), { runners, killed, records }))
      await ui.run(() => (signal.aborted ? undefined : showWork(ui, ui.state.board)));
    if (commandsRead.board === board && Date.now() - commandsRead.at < COMMANDS_MILLISECONDS) return;
    commandsRead = { board, at: Date.now() };
    await show('commands', operations.boardCommands(board).filter(needsApproval));
    await show('sandboxQuestion', operations.readSandboxChoice(board.root).question);
    await show('redTargets', await operations.unchangedRedTargets(board.root));
  });

  const changesRead = new Map<number, { mark: string; at: number }>();
  repeat(ui, signal, async (board) => {
    const { records } = ui.state.team;
    const current = (): Array<[number, WorkChanges]> => [...ui.state.team.changes].filter(([id]) => records.has(id));
    await show('changes', new Map(current()));
    for (const [id, record] of records) {
      const mark = `${board.hashOf(id)} ${record.base} ${record.preparedAt} ${'submission' in record.state && record.state.submission.id}`;
      const last = changesRead.get(id);
      if (last?.mark === mark && Date.now() - last.at < CHANGES_MILLISECONDS) continue;
      changesRead.set(id, { mark, at: Date.now() });
      const changes = await operations.readChanges(record);
      await show('changes', new Map(current()).set(id, changes));
    }
  });

  // Work that was merged by hand finishes its task, and a revert reopens it. A runner sees to both itself.
  let settledAt = 0;
  repeat(ui, signal, async (board) => {
    const { records, runners } = ui.state.team;
    if (runners.length > 0 || Date.now() - settledAt < CHANGES_MILLISECONDS) return;
    const hasLanded = [...board.tasks.values()].some(({ landed }) => landed);
    if (records.size === 0 && !hasLanded) return;
    settledAt = Date.now();
    await operations.settleLeftovers(sessionOf(ui));
    if (hasLanded) await operations.noticeReverts(sessionOf(ui));
  });
}
