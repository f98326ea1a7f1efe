import { describeAnswer } from '../../model/rules/decisions.ts';
import { type Answer, conditionText, type HistoryEntry } from '../../model/task.ts';
import { costOf } from '../../model/team/usage.ts';
import { localTime } from '../../model/time.ts';
import type { AnswerView, TaskView } from '../../model/views.ts';
import type { Stage } from '../../model/work/stage.ts';
import type { TaskOffer } from '../../operations/claims/offer.ts';
import { safeLine, safeText } from '../../text/escape.ts';
import { costText } from './costs.ts';
import { taskLine } from './status.ts';
import { paint, sections } from './style.ts';

const hanging = (text: string, indent: number): string => safeText(text).replaceAll('\n', `\n${' '.repeat(indent)}`);
const titled = (title: string, lines: string[]): string | false =>
  lines.length > 0 && [paint('bold', title), ...lines].join('\n');

function facts({ task, taskPath, documentPath, worktree }: Shown): string {
  const rows: Array<[string, string | false | null | undefined]> = [
    ['Epic', task.epicId],
    ['Labels', task.labels.join(', ')],
    ['Depends on', task.dependsOn.join(', ')],
    ['Sign-off', task.review && 'required'],
    ['Branch', task.branch],
    ['Pull request', task.pullRequest],
    ['Landed', task.landed && `${task.landed.commit.slice(0, 7)} on ${task.landed.into}`],
    ['Cost', task.runs.length > 0 && costText(costOf(task.runs))],
    ['Source', task.source && `${task.source.tool} ${task.source.id}`],
    ['File', taskPath],
    ['Plan', documentPath],
    ['Worktree', worktree],
  ];
  return rows
    .flatMap(([name, value]) => (value ? `${paint('dim', `${name} `.padEnd(11))}${safeLine(value)}` : []))
    .join('\n');
}

export function questionLines({ id, pendingRequest: request }: TaskView): string[] {
  if (!request) return [];
  const choices = request.choices.map(
    (choice) =>
      `  ${paint('cyan', safeLine(choice.id))}: ${safeLine(choice.label)}${choice.id === request.recommendedChoiceId ? ' (recommended)' : ''}`,
  );
  return [
    `  ${hanging(request.question, 2)}`,
    ...choices,
    paint('dim', `  Answer with \`agboard answer ${id} CHOICE\`.`),
  ];
}

export function answeredText(task: TaskView, answer: AnswerView | undefined): string {
  return `${taskLine(task)}${answer ? `\nAnswer: ${hanging(describeAnswer(answer), 8)}` : ''}`;
}

export function conditionLines({ acceptance }: TaskView): string[] {
  return acceptance.map((condition) => {
    const [{ id, done, check }, text] = [condition, conditionText(condition)];
    return `  [${done ? 'x' : ' '}] ${id} ${hanging(check ? `${text}\n$ ${check}` : text, id.length + 7)}`;
  });
}

const authorOf = ({ by, actor }: HistoryEntry): string => safeLine(by ?? actor ?? 'board');

/** An entry of these kinds holds only the question or the reason, so a lead says what happened. */
const LEADS = new Map(Object.entries({ ask: 'Asked: ', 'send-back': 'Sent back: ', summary: 'Summary: ' }));

function historyLine(entry: HistoryEntry, width: number): string {
  const text = `${LEADS.get(entry.kind ?? '') ?? ''}${entry.reason}`;
  return `  ${paint('dim', `${localTime(entry.at)} ${authorOf(entry).padEnd(width)}`)}  ${hanging(text, 4)}`;
}

function historyLines({ history }: TaskView): string[] {
  const width = history.reduce((widest, entry) => Math.max(widest, authorOf(entry).length), 0);
  return history.map((entry) => historyLine(entry, width));
}

const answerLines = (answer: Answer): string =>
  `  ${hanging(answer.question, 2)}\n  → ${hanging(describeAnswer(answer), 4)}`;

type Shown = Pick<TaskOffer, 'task' | 'taskPath' | 'documentPath' | 'worktree'> & { stage?: Stage };

export function taskPage(shown: Shown, attachments: Array<{ name: string }> = []): string {
  const { task, stage } = shown;
  const attached = attachments.map(({ name }) => `  assets/${safeLine(name)}`);
  return sections(
    `${taskLine(task, stage)}\n${facts(shown)}`,
    safeText(task.body).trimEnd(),
    titled('Conditions', conditionLines(task)),
    titled('Attachments', attached),
    titled('Question', questionLines(task)),
    titled('Answers', task.requestAnswers.map(answerLines)),
    titled('History', historyLines(task)),
  );
}
