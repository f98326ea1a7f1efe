import { describeAnswer } from '../../model/rules/decisions.ts';
import type { HistoryEntry } from '../../model/task.ts';
import { safeLine, safeText } from '../../model/text.ts';
import type { TaskView } from '../../model/views.ts';
import type { TaskOffer } from '../../operations/offer.ts';
import { taskLine } from './status.ts';
import { paint, sections } from './style.ts';

const hanging = (text: string, indent: number): string => safeText(text).replaceAll('\n', `\n${' '.repeat(indent)}`);
const titled = (title: string, lines: string[]): string | false =>
  lines.length > 0 && [paint('bold', title), ...lines].join('\n');

function facts(task: TaskView, paths: Array<[string, string | undefined]>): string {
  const rows: Array<[string, string | false | null | undefined]> = [
    ['Epic', task.epicId],
    ['Labels', task.labels.join(', ')],
    ['Depends on', task.dependsOn.join(', ')],
    ['Review', task.review && 'a person signs it off'],
    ['Source', task.source && `${task.source.tool} ${task.source.id}`],
    ...paths,
  ];
  return rows
    .flatMap(([name, value]) => (value ? `${paint('dim', name.padEnd(11))}${safeLine(value)}` : []))
    .join('\n');
}

function question({ id, pendingRequest: request }: TaskView): string[] {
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

function historyLine({ at, actor, by, reason }: HistoryEntry): string {
  return `  ${paint('dim', `${at} ${safeLine(by ?? actor ?? 'board')}`)}  ${hanging(reason, 4)}`;
}

export function taskPage({
  task,
  taskPath,
  documentPath,
}: Pick<TaskOffer, 'task' | 'taskPath' | 'documentPath'>): string {
  return sections(
    `${taskLine(task)}\n${facts(task, [
      ['File', taskPath],
      ['Plan', documentPath],
    ])}`,
    safeText(task.body).trimEnd(),
    titled(
      'Conditions',
      task.acceptance.map(({ id, text, done }) => `  [${done ? 'x' : ' '}] ${id} ${hanging(text, 6)}`),
    ),
    titled('Question', question(task)),
    titled(
      'Answers',
      task.requestAnswers.map(
        (answer) => `  ${hanging(answer.question, 2)}\n  → ${hanging(describeAnswer(answer), 4)}`,
      ),
    ),
    titled('History', task.history.map(historyLine)),
  );
}
