import { conditionText, isLandingCondition, type Task } from '../../model/task.ts';
import type { Submitted } from '../../model/work/state.ts';
import { inertForCommit } from '../../text/commit-text.ts';
import { onOneLine } from '../../text/escape.ts';

const inert = (text: string): string => inertForCommit(onOneLine(text));
const uidInTrailer = (uid: string): string => uid.replace(/[^\w-]/g, '_');

/** A regular expression for the line that marks a task's commit, under whatever number the task had then. */
export const trailerPattern = (uid: string): string => `Agboard-Task: [0-9]+ ${uidInTrailer(uid)}`;

/** An agent whose sandbox forbids git gives its subject in a note. */
function notedSubject({ history }: Task): string | undefined {
  const sinceStart = history.slice(history.findLastIndex(({ kind }) => kind === 'start') + 1);
  return sinceStart
    .flatMap(({ kind, reason }) => (!kind && /^Commit subject: *(\S.*)/i.exec(reason)?.[1]) || [])
    .at(-1);
}

/** A person's own subject stays as they typed it. */
export function landingMessage(task: Task, uid: string, { submission, approval }: Submitted): string {
  const subject = approval?.subject ?? inert(notedSubject(task) ?? (submission.subject || task.title));
  const conditions = task.acceptance
    .filter((each) => !isLandingCondition(each))
    .map((each) => `- ${inert(conditionText(each))}`);
  return `${[subject, conditions.join('\n'), `Agboard-Task: ${task.id} ${uidInTrailer(uid)}`].filter(Boolean).join('\n\n')}\n`;
}
