// What a worker is told beside its template: about its worktree, why its work came back, and what is new.

import { describeAnswer } from '../../model/rules/decisions.ts';
import { type CurrentText, commentMarks, marksOfText, type TextMarks } from '../../model/summary.ts';
import { commentsOf, conditionText, isLandingCondition, type Task } from '../../model/task.ts';
import { setbackOf, type WorkRecord } from '../../model/work/state.ts';
import { shorten } from '../../text/length.ts';
import { joined } from './markdown.ts';

/** How much of a failed check's output is quoted. A message to a resumed conversation has little else in it. */
const OUTPUT_BYTES = { briefing: 1600, news: 5000 };
const CAME_BACK = '## Why the work came back';

const quoted = (text: string): string => text.replace(/^/gm, '    ');

/** The command, which is the first line, and the end of its output, where tools sum up. */
function quotedOutput(output: string, bytes: number, taskId: number): string {
  const whole = Buffer.from(quoted(output));
  if (whole.length <= bytes) return `${whole}`;
  const end = `${whole.subarray(-bytes)}`.replace(/^.*\n(?=.*\S)/, '');
  return `${quoted(shorten(output.split('\n', 1).join(''), 200))}\n    … \`agboard logs ${taskId}\` has the rest.\n${end}`;
}

function setbackText(task: Task, record: WorkRecord, outputBytes: number): string | undefined {
  const setback = setbackOf(record);
  const condition = task.acceptance.find((each) => isLandingCondition(each) && !each.done);
  if (!setback || !condition) return undefined;
  const tick = `tick ${condition.id}: \`agboard ac check ${task.id} ${condition.id}\`. If you can only edit files, just finish.`;
  if (setback.kind === 'concern') {
    const request = `Undo each one that the task does not call for. If one must stay, or no change is needed, say why in a note: \`agboard history add ${task.id} --reason "…"\`. The person then reads your reason and decides, so do not disguise it. Then ${tick}`;
    return joined(CAME_BACK, 'A look at the diff raised these concerns:', quoted(setback.detail), request);
  }
  const remedy = {
    check_failed: 'This is the end of its output:',
    conflict: `The other side has been merged into your worktree. Edit these files so that they keep what both sides meant, and remove the conflict markers. Your side comes first. You need no git command for it:`,
    review: 'A model can be wrong: mend what is a fault, and say in your summary why anything else is none.',
    submodule: 'Undo or publish the changes in:',
  }[setback.kind];
  const refusal =
    setback.refusedSubject &&
    `The commit had the subject below. Give another with \`agboard history add ${task.id} --reason "Commit subject: TEXT"\`.\n${quoted(setback.refusedSubject)}`;
  const shown =
    setback.kind === 'check_failed' ? quotedOutput(setback.detail, outputBytes, task.id) : quoted(setback.detail);
  const detail = setback.detail && `${remedy}\n\n${shown}`;
  const cause = [setback.summary, setback.advice, detail].filter(Boolean).join(' ');
  return joined(CAME_BACK, cause, refusal, `Mend it, then ${tick}`);
}

/** It follows any template, since no work lands without it. */
export function workSection(task: Task, record: WorkRecord): string {
  const { branch, into, worktree, boardPath } = record;
  const verified = task.acceptance.flatMap(({ id, check }) =>
    check ? `${id} is verified by this command, which runs when you tick it:\n${quoted(check)}` : [],
  );
  return joined(
    '# Your worktree',
    `Work only in ${worktree}, on the branch ${branch}. It holds what earlier tries left. You need not commit. Do not push or switch branches, and leave the copy of ${boardPath}/ in it alone. Avoid \`git stash\`: all worktrees share one stash, and work left in it counts as unfinished.`,
    `Finishing submits the task. Its work is then checked on top of ${into}, and lands as one commit. \`agboard check ${task.id}\` runs the same checks now. A server of yours may use the ten ports from $AGBOARD_PORT.`,
    ...verified,
    setbackText(task, record, OUTPUT_BYTES.briefing),
  );
}

/** The next message of a conversation that is resumed. */
export function newsSince(task: Task, record: WorkRecord, edits: string): string {
  const history = task.history.slice(record.conversation?.historyLength);
  const answerCount = history.filter(({ kind }) => kind === 'answer').length;
  const answers = task.requestAnswers.slice(task.requestAnswers.length - answerCount);
  const marks = commentMarks(task);
  const comments = commentsOf(task).filter(
    (entry, place) => history.includes(entry) && !record.conversation?.heardComments?.includes(marks[place] ?? 0),
  );
  const unmet = task.acceptance.filter(({ done }) => !done).map((each) => `- ${each.id}: ${conditionText(each)}`);
  return joined(
    `Go on with task ${task.id}. It is claimed for you again.`,
    edits,
    ...answers.map((answer) => `The person has answered "${answer.question}": ${describeAnswer(answer)}`),
    ...comments.map(({ kind, reason }) => `The person ${kind ? 'has sent the work back' : 'has commented'}: ${reason}`),
    setbackText(task, record, OUTPUT_BYTES.news),
    unmet.length > 0
      ? `These conditions are unmet:\n${unmet.join('\n')}`
      : `When it is finished, run \`agboard mv ${task.id} done\`.`,
    'End with your summary again, for the whole task.',
  );
}

/** What to tell a conversation that last heard the wording with the marks `told`. Empty if it is up to date. */
export function editsSince(told: TextMarks | undefined, current: CurrentText): string {
  const marks = marksOfText(current);
  const plan = current.plan
    ? `The plan that your task belongs to has been edited. This replaces what you read before:\n\n${current.plan}`
    : 'Your task no longer has a plan. Disregard the one that you read before.';
  return joined(
    marks.task !== told?.task &&
      `Your task has been edited. This replaces what you read before, so check your work against it:\n\n${current.task}`,
    marks.plan !== (told?.plan ?? 0) && plan,
  );
}
