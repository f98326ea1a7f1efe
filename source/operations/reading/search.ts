import { setImmediate as nextTurn } from 'node:timers/promises';
import { listTexts, type TextKeys } from '../../format/list-texts.ts';
import type { Board } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import type { Bodies } from '../../model/filter.ts';
import type { TaskSummary } from '../../model/summary.ts';
import type { StoredBoard } from '../../store/reading/read-board.ts';
import { halvesOf, readTaskText } from '../../store/reading/task-text.ts';
import { foldForSearch } from '../../text/fold.ts';
import { shorten } from '../../text/length.ts';

export type SearchHit = { task: TaskSummary; match: string };

/** All folded. `runs` are the words without their punctuation, which YAML may have escaped. */
type Query = { phrase: string; words: string[]; runs: string[] };

const MATCH_LENGTH = 200;
const LEAD_IN = 40;
const TEXT_KEYS: TextKeys = { acceptance: ['text'], requestAnswers: ['question', 'text'], history: ['reason'] };

/** Where the words stand together as typed, or else the first word on the line that has most of them. */
function placeOfMatch(folded: string, { phrase, words }: Query): number | undefined {
  const at = folded.indexOf(phrase);
  if (at !== -1) return at;
  if (!words.every((word) => folded.includes(word))) return undefined;
  let best = { count: 0, at: 0 };
  let start = 0;
  for (const line of folded.split('\n')) {
    const places = words.map((word) => line.indexOf(word)).filter((place) => place !== -1);
    if (places.length > best.count) best = { count: places.length, at: start + Math.min(...places) };
    start += line.length + 1;
  }
  return best.at;
}

function matchingLine(text: string, query: Query): string | undefined {
  const folded = foldForSearch(text);
  const at = placeOfMatch(folded, query);
  if (at === undefined) return undefined;
  // Folding can change a text's length, but never its number of lines.
  let [start, foldedStart] = [0, 0];
  for (let end = folded.indexOf('\n'); end !== -1 && end < at; end = folded.indexOf('\n', foldedStart)) {
    start = text.indexOf('\n', start) + 1;
    foldedStart = end + 1;
  }
  const end = text.indexOf('\n', start);
  const line = text.slice(start, end === -1 ? undefined : end);
  const column = at - foldedStart;
  const isFarIn = line.length > MATCH_LENGTH && column > LEAD_IN;
  return shorten(
    (isFarIn ? `…${line.slice(column - LEAD_IN).replace(/^[\udc00-\udfff]/, '')}` : line).trim(),
    MATCH_LENGTH,
  );
}

/** Rules out most files unparsed. YAML may fold or escape text, but without escapes it leaves each run as it is. */
function mayHold(file: string, { runs }: Query): boolean {
  const folded = foldForSearch(file);
  return runs.every((run) => folded.includes(run)) || (file.includes('\\') && /\\[^"nt\\]/.test(file));
}

async function parsedTexts(root: string, id: number): Promise<string[]> {
  const { taskIfReadable } = await import('../../store/reading/read-items.ts');
  const task = taskIfReadable(root, id);
  if (!task) return [];
  return [
    ...task.acceptance.map((condition) => condition.text),
    task.pendingRequest?.question ?? '',
    ...task.requestAnswers.flatMap((answer) => [answer.question, answer.text ?? '']),
    ...task.history.map((entry) => entry.reason),
  ];
}

function queryOf(typed: string): Query {
  const words = foldForSearch(typed).match(/\S+/g);
  if (!words) throw new BoardError('invalid_argument', 'There is nothing to search for.', 'Give some text.');
  const phrase = words.join(' ');
  return { phrase, words: [...new Set(words)], runs: phrase.match(/[\p{L}\p{N}]+/gu) ?? [] };
}

/**
 * Finds the tasks that have every word, in any order and anywhere: in the title, source ID, labels, body, conditions,
 * questions or history. Archived tasks are included.
 */
export async function searchTasks(board: StoredBoard, typed: string): Promise<SearchHit[]> {
  const query = queryOf(typed);
  const hits: SearchHit[] = [];
  for (const id of board.taskIds) {
    const file = board.unreadable.has(id) ? '' : readTaskText(board.root, id);
    const task = mayHold(file, query) ? board.taskOf(id) : undefined;
    if (!task) continue;
    const { yaml, body } = halvesOf(file);
    const own = [task.title, task.source?.id ?? '', ...task.labels, body].join('\n');
    const listed =
      (task.question === null ? listTexts(yaml, TEXT_KEYS) : undefined) ??
      (foldForSearch(own).includes(query.phrase) ? [] : await parsedTexts(board.root, id));
    const match = matchingLine([own, ...listed].join('\n'), query);
    // A copy, since V8 would keep the whole text of each task alive for the sake of one line.
    if (match !== undefined) hits.push({ task, match: ` ${match}`.slice(1) });
  }
  return hits;
}

// Descriptions for a filter. Summaries lack them, so they are read from the files, a few at a time.

/** Few enough to be read between two keys. */
const FILES_AT_A_TIME = 100;

/** Reads only the files that differ from those of `known`. */
export async function readBodies(board: Board, known: Bodies | undefined): Promise<Bodies> {
  const bodies = new Map<number, { hash: string; text: string }>();
  let read = 0;
  for (const id of board.tasks.keys()) {
    const hash = board.hashOf(id);
    const body = known?.get(id);
    const isKnown = body?.hash === hash;
    bodies.set(id, { hash, text: isKnown ? body.text : foldForSearch(halvesOf(readTaskText(board.root, id)).body) });
    if (!isKnown && ++read % FILES_AT_A_TIME === 0) await nextTurn();
  }
  return bodies;
}
