import { isLandingCondition, type Task } from '../../model/task.ts';
import { inertForCommit } from '../../text/commit-text.ts';
import { onOneLine } from '../../text/escape.ts';

const inert = (text: string): string => inertForCommit(onOneLine(text));
const uidInTrailer = (uid: string): string => uid.replace(/[^\w-]/g, '_');

/** A regular expression for the line that marks a task's commit, under whatever number the task had then. */
export const trailerPattern = (uid: string): string => `Agboard-Task: [0-9]+ ${uidInTrailer(uid)}`;

/** `typed` is the person's own subject, which stays as it is. `subjects` are those of the agent's commits. */
export function landingMessage(task: Task, uid: string, subjects: string[], typed: string | undefined): string {
  const subject = typed ?? inert((subjects.length === 1 && subjects[0]) || task.title);
  const conditions = task.acceptance.filter((each) => !isLandingCondition(each)).map(({ text }) => `- ${inert(text)}`);
  return `${[subject, conditions.join('\n'), `Agboard-Task: ${task.id} ${uidInTrailer(uid)}`].filter(Boolean).join('\n\n')}\n`;
}
