// Sending work back, with comments on its lines.
import path from 'node:path';
import { fileInTree } from '../../git/work/patch.ts';
import { BoardError } from '../../model/errors.ts';
import { optionalReason } from '../../model/requests/inputs.ts';
import { type Rule, record } from '../../model/rules/context.ts';
import { sendBack } from '../../model/rules/lanes.ts';
import type { Lane } from '../../model/task.ts';
import {
  COMMENT_LENGTH,
  COMMENT_TOO_LONG,
  type DraftComment,
  describeComment,
  type LineComment,
  quoteOf,
  reasonFor,
} from '../../model/team/review.ts';
import { formatTime } from '../../model/time.ts';
import { ifPossible } from '../../store/files.ts';
import { readProjectFile } from '../../store/project-files.ts';
import { loadTask } from '../../store/reading/read-items.ts';
import { changeNotes } from '../../store/work/reviews.ts';
import { isLongerThan } from '../../text/length.ts';
import { plural } from '../../text/numbers.ts';
import { changeTask, type TaskChange } from '../change.ts';
import type { Session } from '../session.ts';
import { recordOf } from '../workspace/by-uid.ts';
import { readWork, type WorkShown } from './read-review.ts';

export type SendBackRequest = {
  reason?: string | undefined;
  lane?: Lane | undefined;
  /** Comments that have yet to be given their quoted code. */
  typed?: LineComment[];
  /** Those that were kept while reviewing. They are forgotten once sent. */
  drafts?: DraftComment[];
  /** The work that the person has read. By default, the work as it is now. */
  shown?: WorkShown | undefined;
};

const linesOf = (content: string | undefined): string[] | undefined => content?.replace(/\n$/, '').split('\n');

/** Work without a branch may have been done anywhere, so a line that the project lacks goes unquoted. */
async function withQuote(
  root: string,
  id: number,
  work: WorkShown | undefined,
  typed: LineComment,
): Promise<LineComment> {
  const quote = (lines: string[] = []): string[] => quoteOf(lines.slice(typed.from - 1, typed.to));
  if (!work) return { ...typed, quote: quote(linesOf(await readProjectFile(root, typed.path))) };
  const file = path.posix.normalize(typed.path.split(path.sep).join('/'));
  for (const isRemoved of [false, true]) {
    const lines = linesOf(await fileInTree(work.range.folder, work.range[isRemoved ? 'from' : 'to'], file));
    if (!lines) continue;
    if (typed.to <= lines.length) return { ...typed, path: file, isRemoved, quote: quote(lines) };
    const message = `${file} has ${plural(lines.length, 'line')}, so there is no line ${typed.to}.`;
    throw new BoardError('invalid_value', message, 'Count the lines as they are after the change.');
  }
  const reason = `Give the path from the top of the repository, as \`agboard diff ${id} --stat\` does.`;
  throw new BoardError('invalid_value', `The work on task ${id} has no file ${file}.`, reason);
}

/** Each comment becomes an entry of the history, which is what the agent is told. */
export async function sendBackTask(session: Session, id: number, request: SendBackRequest = {}): Promise<TaskChange> {
  const { root, actor } = session;
  const { typed = [], drafts = [], lane } = request;
  const reason = optionalReason(request.reason);
  if ([...typed, ...drafts].some(({ text }) => isLongerThan(text, COMMENT_LENGTH)))
    throw new BoardError('invalid_value', COMMENT_TOO_LONG, 'Shorten it.');
  const task = loadTask(root, id).value;
  // A task that can't be sent back is refused for that, and not for one of the comments.
  sendBack(task, { actor, now: formatTime() });
  const own = recordOf(root, task);
  const work = request.shown ?? (own || task.landed ? await readWork(root, task).catch(() => undefined) : undefined);
  const comments = [...drafts, ...(await Promise.all(typed.map((each) => withQuote(root, id, work, each))))];
  const rule: Rule = (latest, context) => {
    const commented = comments.reduce(
      (each, comment) => record(each, context, undefined, describeComment(comment)),
      latest,
    );
    return sendBack(commented, context, reason ?? (comments.length > 0 ? reasonFor(comments) : undefined), lane);
  };
  const change = await changeTask(session, id, rule);
  const { uid } = task;
  const last = own && work && { base: work.range.from, tree: work.range.to, preparedAt: own.preparedAt, comments };
  const isUnsent = (comment: DraftComment): boolean => !drafts.some((sent) => sent.id === comment.id);
  if (uid)
    ifPossible(() =>
      changeNotes(root, uid, (notes) => ({ ...notes, comments: notes.comments.filter(isUnsent), last })),
    );
  return change;
}
