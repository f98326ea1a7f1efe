import type { Board } from '../../../model/board.ts';
import { progressTable } from '../../../model/progress.ts';
import { tickedTasks } from '../../../model/readiness.ts';
import { formatTime } from '../../../model/time.ts';
import type { ConversationFile } from '../../../operations/briefing/conversations.ts';
import { readBoard } from '../../../operations/reading/lists.ts';
import { millisecondsLeft, withinDeadline } from '../deadline.ts';
import type { HookEvent } from '../event.ts';
import { agentName, namingNotice } from './agent-name.ts';
import { isWorthSaying } from './budget.ts';
import { changesSince } from './changes.ts';
import { formatKnowledge, knowledgeOf, parseKnowledge } from './knowledge.ts';
import { overview } from './overview.ts';
import type { LiveRequest } from './request.ts';

/** The agent waits for the hook, so a busy board is left for the next call. */
const FINISHING_MS = 1500;

const hasTicked = (board: Board): boolean => tickedTasks(board).length > 0;

async function settledBoard(root: string): Promise<Board> {
  const read = (): Promise<Board> => withinDeadline((reading) => readBoard(root, reading));
  const board = await read();
  if (!hasTicked(board)) return board;
  const { finishTicked } = await import('../../../operations/change.ts');
  const until = Math.max(FINISHING_MS, millisecondsLeft() - FINISHING_MS);
  // If the board is busy or read-only, the ticked tasks wait, and the agent still gets the news.
  await finishTicked(root, () => millisecondsLeft() > until).catch(() => {});
  return read();
}

export async function tellNews(
  event: HookEvent,
  request: LiveRequest,
  memory: ConversationFile,
  startsOver: boolean,
): Promise<string | undefined> {
  const agent = agentName(event, request);
  do {
    // Read the memory before the board. If another hook saves meanwhile, `replace` notices, and this one looks again.
    const saved = memory.read();
    const board = await settledBoard(request.root);
    const table = progressTable(board, formatTime(), request.options);
    const parsed = parseKnowledge(saved);
    const before = parsed?.projectId === board.settings.id ? parsed : undefined;
    const now = knowledgeOf(board, table, before);
    const context =
      before && !startsOver
        ? await changesSince(before, board, table, agent)
        : overview(board, table, agent, namingNotice(event, request));
    // A table holds no comments or answers, so those that came meanwhile are kept for the next call.
    const owesMessages = before && startsOver;
    const content = owesMessages
      ? formatKnowledge('', { ...now, heard: before.heard })
      : formatKnowledge(hasTicked(board) ? '' : board.version, now);
    const saving = await memory.replace(saved, content);
    if (saving !== 'raced') return isWorthSaying(event, saving) ? context : undefined;
  } while (millisecondsLeft() > 0);
  return undefined;
}
