import { BoardError } from '../../model/errors.ts';
import type { TaskSummary } from '../../model/summary.ts';
import type { StoredBoard } from '../../store/read-board.ts';
import { halvesOf, readTaskText } from '../../store/task-text.ts';
import { foldForSearch } from '../../text/fold.ts';
import { shorten } from '../../text/length.ts';

export type SearchHit = { task: TaskSummary; match: string };

const MATCH_LENGTH = 200;
const LEAD_IN = 40;

function matchingLine(text: string, needle: string): string | undefined {
  const folded = foldForSearch(text);
  const at = folded.indexOf(needle);
  if (at === -1) return undefined;
  // Folding can change a text's length, but never its number of lines.
  const linesBefore = folded.slice(0, at).split('\n');
  const line = text.split('\n', linesBefore.length).at(-1) ?? '';
  const column = linesBefore.at(-1)?.length ?? 0;
  const isFarIn = line.length > MATCH_LENGTH && column > LEAD_IN;
  return shorten(
    (isFarIn ? `…${line.slice(column - LEAD_IN).replace(/^[\udc00-\udfff]/, '')}` : line).trim(),
    MATCH_LENGTH,
  );
}

/** Parsing is the slow part. YAML may fold or escape text, but without escapes it leaves each word as it is. */
function mayHold(text: string, words: string[]): boolean {
  const folded = foldForSearch(text);
  return words.every((word) => folded.includes(word)) || (text.includes('\\') && /\\[^"nt\\]/.test(text));
}

async function matchInFrontmatter(root: string, id: number, needle: string): Promise<string | undefined> {
  const { taskIfReadable } = await import('../../store/read-items.ts');
  const task = taskIfReadable(root, id);
  if (!task) return undefined;
  const { acceptance, pendingRequest, requestAnswers, history } = task;
  const texts = [
    ...acceptance.map((condition) => condition.text),
    pendingRequest?.question ?? '',
    ...requestAnswers.flatMap((answer) => [answer.question, answer.text ?? '']),
    ...history.map((entry) => entry.reason),
  ];
  return matchingLine(texts.join('\n'), needle);
}

/** Looks in titles, source IDs, labels, bodies, conditions, questions and history, archived tasks included. */
export async function searchTasks(board: StoredBoard, query: string): Promise<SearchHit[]> {
  const needle = foldForSearch(query.trim());
  if (!needle) throw new BoardError('invalid_argument', 'There is nothing to search for.', 'Give some text.');
  const words = needle.match(/[\p{L}\p{N}]+/gu) ?? [];
  const hits: SearchHit[] = [];
  for (const id of board.taskIds) {
    const text = board.unreadable.has(id) ? '' : readTaskText(board.root, id);
    const task = mayHold(text, words) ? board.taskOf(id) : undefined;
    if (!task) continue;
    const { yaml, body } = halvesOf(text);
    const match =
      matchingLine([task.title, task.source?.id ?? '', ...task.labels, body].join('\n'), needle) ??
      (mayHold(yaml, words) ? await matchInFrontmatter(board.root, id, needle) : undefined);
    if (match !== undefined) hits.push({ task, match });
  }
  return hits;
}
