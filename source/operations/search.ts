import type { Board } from '../model/board.ts';
import { BoardError } from '../model/errors.ts';
import type { TaskSummary } from '../model/summary.ts';
import { foldForSearch, shorten } from '../model/text.ts';
import { readTaskText } from '../store/task-text.ts';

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
function mayHold(yaml: string, words: string[]): boolean {
  if (/\\[^"nt\\]/.test(yaml)) return true;
  const folded = foldForSearch(yaml);
  return words.every((word) => folded.includes(word));
}

/** Looks in titles, source IDs, labels, bodies, conditions, questions and history, archived tasks included. */
export async function searchTasks(board: Board, query: string): Promise<SearchHit[]> {
  const needle = foldForSearch(query.trim());
  if (!needle) throw new BoardError('invalid_argument', 'There is nothing to search for.', 'Give some text.');
  const words = needle.match(/[\p{L}\p{N}]+/gu) ?? [];
  const firstMatch = (texts: string[]): string | undefined => matchingLine(texts.join('\n'), needle);

  async function matchInFile(id: number): Promise<string | undefined> {
    const text = readTaskText(board.root, id);
    const inBody = text && matchingLine(text.body, needle);
    if (!text || inBody !== undefined || !mayHold(text.yaml, words)) return inBody;
    const { tryLoadTask } = await import('../store/read-items.ts');
    const loaded = tryLoadTask(board.root, id);
    if (typeof loaded !== 'object') return undefined;
    const { acceptance, pendingRequest, requestAnswers, history } = loaded.value;
    return firstMatch([
      ...acceptance.map((condition) => condition.text),
      pendingRequest?.question ?? '',
      ...requestAnswers.flatMap((answer) => [answer.question, answer.text ?? '']),
      ...history.map((entry) => entry.reason),
    ]);
  }

  const hits: SearchHit[] = [];
  for (const task of board.tasks.values()) {
    const match = firstMatch([task.title, task.source?.id ?? '', ...task.labels]) ?? (await matchInFile(task.id));
    if (match !== undefined) hits.push({ task, match });
  }
  return hits;
}
