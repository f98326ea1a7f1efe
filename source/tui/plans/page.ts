// A plan as the Inbox shows it for approval.
import type { TaskView } from '../../model/views.ts';
import type { Proposal } from '../../operations/plans/proposal.ts';
import { sectionHeading } from '../content/task-page.ts';
import { codeLines } from '../diff/code-lines.ts';
import { rememberLast } from '../state/remember.ts';
import { gap, type Line, muted, span } from '../text/line.ts';
import { markdownLines } from '../text/markdown.ts';
import { hang, wrap } from '../text/wrap.ts';
import { waveHeading } from '../views/epics/waves.ts';

function draftLines({ id, title, dependsOn, assignee, acceptance }: TaskView, width: number): Line[] {
  const notes = [assignee === 'human' && 'for a person', dependsOn.length > 0 && `after ${dependsOn.join(', ')}`];
  const number = ` ${String(id).padStart(2)} `;
  const commands = acceptance
    .flatMap(({ check }) => check ?? [])
    .map((command) => {
      const lines = command
        .split('\n')
        .flatMap((line) => codeLines(line, { color: 'code' }, [], width - number.length - 2));
      return hang([gap(number.length), muted('$ ')], lines);
    });
  const named = [span(title), muted(`  ${notes.filter(Boolean).join(' · ')}`.trimEnd())];
  return [...hang([span(number, 'accent')], wrap(named, width - number.length)), ...commands.flat()];
}

/** `waves` has every command exactly as it would run. */
export const proposalLines = rememberLast(
  ({ epic, waves }: Proposal, width: number): { waves: Line[]; plan: Line[] } => ({
    waves: waves.flatMap((wave, index) => [
      waveHeading(index, wave.length),
      ...wave.flatMap((task) => draftLines(task, width)),
    ]),
    plan: epic?.body.trim() ? [[], sectionHeading('Plan', width, epic.id), ...markdownLines(epic.body, width)] : [],
  }),
);
