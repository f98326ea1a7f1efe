import { tickedTasks } from '../../../model/readiness.ts';
import { progressTable } from '../../../model/reports/progress.ts';
import { formatTime } from '../../../model/time.ts';
import type { ConversationFile } from '../../../operations/briefing/conversations.ts';
import { readBoard, readBoardSince, type StoredBoard } from '../../../operations/reading/lists.ts';
import { millisecondsLeft, withinDeadline } from '../deadline.ts';
import type { HookEvent } from '../event.ts';
import { isWorthSaying } from './budget.ts';
import { changesSince } from './changes.ts';
import { checksum, dependentsOf, formatKnowledge, type Knowledge, knowledgeOf, parseKnowledge } from './knowledge.ts';
import { overview } from './overview.ts';
import { agentName, type LiveRequest, namingNotice } from './request.ts';

/** The agent waits for the hook, so a busy board is left for the next call. */
const FINISHING_MS = 1500;

const hasTicked = (board: StoredBoard): boolean => tickedTasks(board).length > 0;

type Since = [version: string, known: Knowledge];

/** With `since`, it may hold only the tasks whose rows could have changed after that version. */
async function settledBoard(root: string, isListed: boolean, since?: Since): Promise<StoredBoard> {
  const read = (changedFolders?: Set<string>): Promise<StoredBoard> =>
    withinDeadline((reading) => {
      const options = { ...reading, changedFolders };
      return since
        ? readBoardSince(root, since[0], (ids) => dependentsOf(since[1], ids), options)
        : readBoard(root, options);
    });
  const board = await read(isListed ? new Set() : undefined);
  if (!hasTicked(board)) return board;
  const { finishTicked } = await import('../../../operations/change.ts');
  const until = Math.max(FINISHING_MS, millisecondsLeft() - FINISHING_MS);
  // If the board is busy or read-only, the ticked tasks wait, and the agent still gets the news.
  await finishTicked(root, () => millisecondsLeft() > until).catch(() => {});
  return read();
}

type Occasion = {
  startsOver: boolean;
  /** The version that the conversation knew when this process listed the board's files, if it has. */
  listedAfter: string | undefined;
};

export async function tellNews(
  event: HookEvent,
  request: LiveRequest,
  memory: ConversationFile,
  { startsOver, listedAfter }: Occasion,
): Promise<string | undefined> {
  const agent = agentName(event, request);
  const { includePending } = request.options;
  const shape = checksum([request.root, Boolean(includePending)]);
  do {
    // Read the memory before the board. If another hook saves meanwhile, `replace` notices, and this one looks again.
    const saved = memory.read();
    const parsed = parseKnowledge(saved);
    const version = saved?.slice(0, saved.indexOf('\n')) ?? '';
    const since: Since | undefined = parsed?.shape === shape && !startsOver ? [version, parsed] : undefined;
    // Looking at every file is most of a call, so the listing is reused unless the memory is newer than it.
    const board = await settledBoard(request.root, Boolean(listedAfter) && version === listedAfter, since);
    const table = progressTable(board, formatTime(), board.only ? { includePending } : request.options);
    const before = parsed?.projectId === board.settings.id ? parsed : undefined;
    const now = knowledgeOf(board, table, before, shape);
    const context =
      before && !startsOver
        ? await changesSince(before, now, board, table, agent)
        : overview(board, table, agent, namingNotice(event, request));
    // A table holds no comments, answers or edits, so those that came meanwhile are kept for the next call.
    const owesMessages = before && startsOver;
    const content = owesMessages
      ? formatKnowledge('', { ...now, heard: before.heard, texts: { ...now.texts, ...before.texts } })
      : formatKnowledge(hasTicked(board) ? '' : board.version, now);
    const saving = await memory.replace(saved, content);
    if (saving !== 'raced') return isWorthSaying(event, saving) ? context : undefined;
  } while (millisecondsLeft() > 0);
  return undefined;
}
