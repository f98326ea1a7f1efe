// What people have said since a conversation last heard: answers, and comments on work in progress.

import { LIMITS } from '../../../model/limits.ts';
import { answerMarks, commentMarks, isOpen } from '../../../model/summary.ts';
import { commentsOf } from '../../../model/task.ts';
import type { StoredBoard } from '../../../operations/reading/lists.ts';
import { isLongerThan, shorten } from '../../../text/length.ts';
import { millisecondsLeft } from '../deadline.ts';
import type { Knowledge } from './knowledge.ts';

type Said = { id: number; text: string | null; isCut?: true };

type Messages = {
  answers: Array<Said & { question: string; choiceId: string | null; choiceLabel: string | null }>;
  comments: Array<Said & { at: string }>;
  /** Tasks with messages that were not read. */
  unread: number[];
};

const TEXT_LENGTH = 2000;
/** The messages of more tasks than this would not fit in one reply. */
const TASKS_READ = 100;

function said(id: number, text: string | null): Said {
  return text !== null && isLongerThan(text, TEXT_LENGTH)
    ? { id, text: shorten(text, TEXT_LENGTH), isCut: true }
    : { id, text };
}

/** The agent's own tasks come first. */
export async function newMessages(
  board: StoredBoard,
  before: Knowledge,
  wasListed: Map<number, unknown>,
  agent: string,
): Promise<Messages> {
  const wasDoing = new Set(before.doing);
  const spokenOn = board
    .tasksWithMessages()
    .flatMap((task) => {
      const heard = new Set(before.heard[task.id]);
      const hasNews = (marks: number[]): boolean => marks.some((mark) => !heard.has(mark));
      const isInHand = wasDoing.has(task.id) || (task.taskStatus === 'doing' && isOpen(task));
      const hasAnswers = hasNews(task.answerMarks) && (isOpen(task) || isInHand || wasListed.has(task.id));
      const hasComments = hasNews(task.commentMarks) && isInHand;
      // The runner that steers an agent tells it these itself.
      if (process.env.AGBOARD_STEERED && task.claimedBy === agent) return [];
      if (task.isSample || !(hasAnswers || hasComments)) return [];
      return [{ id: task.id, isOwn: task.claimedBy === agent, heard, hasComments }];
    })
    .sort((left, right) => Number(right.isOwn) - Number(left.isOwn));

  const messages: Messages = { answers: [], comments: [], unread: [] };
  for (const [rank, { id, heard, hasComments }] of spokenOn.entries()) {
    const { showTask } = await import('../../../operations/reading/show.ts');
    const hasRoom = rank < TASKS_READ && millisecondsLeft() > 0;
    const task = hasRoom && (await showTask(board.root, id).catch(() => undefined));
    if (!task) {
      messages.unread.push(id);
      continue;
    }
    const unheard = <T>(items: T[], marks: number[]): T[] => items.filter((_, at) => !heard.has(marks[at] ?? 0));
    for (const { question, choiceId, choiceLabel, text } of unheard(task.requestAnswers, answerMarks(task)))
      messages.answers.push({
        ...said(id, text),
        question: shorten(question, LIMITS.questionPreview),
        choiceId,
        choiceLabel,
      });
    if (!hasComments) continue;
    for (const { at, reason } of unheard(commentsOf(task), commentMarks(task)))
      messages.comments.push({ ...said(id, reason), at });
  }
  return messages;
}
