// A plan as the person reads it before approving: its waves, and each task's conditions and commands.
import type { TaskView } from '../../model/views.ts';
import type { TaskChange } from '../../operations/change.ts';
import type { Proposal } from '../../operations/plans/proposal.ts';
import { safeLine, safeText } from '../../text/escape.ts';
import { plural } from '../../text/numbers.ts';
import { paint, sections } from './style.ts';

const indented = (text: string, indent: number): string => safeText(text).replace(/^/gm, ' '.repeat(indent));

function draftLines({ id, title, dependsOn, assignee, acceptance }: TaskView): string[] {
  const notes = [assignee === 'human' && 'for a person', dependsOn.length > 0 && `after ${dependsOn.join(', ')}`];
  return [
    `  ${paint('bold', `#${id}`)} ${safeLine(title)}  ${paint('dim', notes.filter(Boolean).join(' · '))}`.trimEnd(),
    ...acceptance.flatMap(({ text, check }) => [
      `    - ${indented(text, 6).trimStart()}`,
      ...(check ? [paint('cyan', `      $ ${indented(check, 8).trimStart()}`)] : []),
    ]),
  ];
}

export function proposalText({ epic, tasks, waves }: Proposal): string {
  const waveText = (wave: TaskView[], index: number): string =>
    [
      paint('bold', `Wave ${index + 1}`) + (wave.length > 1 ? paint('dim', ` · ${wave.length} side by side`) : ''),
      ...wave.flatMap(draftLines),
    ].join('\n');
  return sections(
    epic && `${paint('bold', safeLine(epic.name))}  [${epic.id} · ${plural(tasks.length, 'draft')}]`,
    epic && safeText(epic.body).trim(),
    ...waves.map(waveText),
  );
}

export function approvalText({ released = [], unapproved = 0 }: TaskChange): string {
  const next =
    unapproved > 0
      ? `First read and approve ${plural(unapproved, 'command')} that you were not shown, with \`agboard trust\`.`
      : 'To start a team, press T on the board, or use `agboard run --jobs 2 --agent CLIENT`.';
  return `Released ${plural(released.length, 'task')}.${released.length > 0 ? ` ${next}` : ''}`;
}
