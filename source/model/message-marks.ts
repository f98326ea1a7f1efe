// A mark tells a comment or an answer from the others wherever it stands in its list, since a merge can put one in front.
import { crc32 } from 'node:zlib';
import { commentsOf, type Task } from './task.ts';

/** The same words said twice in one second get two marks. */
function marksOf(identities: unknown[]): number[] {
  const previous = new Map<string, number>();
  return identities.map((identity) => {
    const text = JSON.stringify(identity);
    const mark = crc32(text, previous.get(text));
    previous.set(text, mark);
    return mark;
  });
}

export function answerMarks({ requestAnswers }: Pick<Task, 'requestAnswers'>): number[] {
  return marksOf(requestAnswers.map(({ requestId, at, choiceId, text }) => [requestId, at, choiceId, text]));
}

/** In the order of `commentsOf`. */
export function commentMarks(task: Pick<Task, 'history'>): number[] {
  return marksOf(commentsOf(task).map(({ at, reason }) => [at, reason]));
}
