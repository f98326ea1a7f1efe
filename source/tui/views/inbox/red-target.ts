// The Inbox's item for a target that fails its check without any task's work.
import type { TaskSummary } from '../../../model/summary.ts';
import type { RedTarget } from '../../../model/work/line.ts';
import { listTasks } from '../../../model/work/stage.ts';
import { change } from '../../actions/changes.ts';
import { stateBadge } from '../../content/badges.ts';
import { outputLines } from '../../content/work.ts';
import { openOf } from '../../state/lists.ts';
import type { State, Ui } from '../../state/state.ts';
import { bold, join, type Line, span } from '../../text/line.ts';
import { paragraph, wrap } from '../../text/wrap.ts';
import { obstacleTo, offerForTarget } from '../agents/team/starting.ts';
import { teamsOf } from '../agents/team/state.ts';
import type { InboxItem } from './items.ts';
import { selectedInboxItem } from './state.ts';

const OUTPUT_LINES = 40;

const mendingTitle = ({ into }: RedTarget): string => `Make the check pass on ${into}`;

const menderOf = ({ board }: State, red: RedTarget): TaskSummary | undefined =>
  openOf(board).find(({ title }) => title === mendingTitle(red));

export function redTargetLines({ red, waiting }: InboxItem & { kind: 'target' }, state: State, width: number): Line[] {
  const mender = menderOf(state, red);
  const held = waiting.length > 0 ? `, and the work on ${listTasks(waiting)} waits with no try used` : '';
  const next =
    teamsOf(state).length > 0
      ? 'The team goes on by itself once it passes.'
      : 'T starts a team, which checks it again.';
  const mending =
    mender && obstacleTo(mender, state)
      ? join([[span(`Task ${mender.id} is to mend it`)], stateBadge(mender, state)])
      : [
          bold('m ', 'accent'),
          span(mender ? `Start task ${mender.id}, to mend it` : 'Add and start a task to mend it'),
        ];
  return [
    ...paragraph(`${red.into} fails its check without any task’s work.`, width, { bold: true }),
    ...wrap(mending, width),
    ...paragraph(`No new task starts${held}. ${next}`, width, 'muted'),
    [],
    ...paragraph(red.summary, width, 'danger'),
    ...outputLines(red.output, width, OUTPUT_LINES),
  ];
}

/** The output stays off the board, since it may hold secrets and paths. The agent runs the check for itself. */
async function addMender(ui: Ui, red: RedTarget): Promise<TaskSummary | undefined> {
  const body = `The project's check fails on ${red.into} at ${red.commit.slice(0, 7)}, without any task's work. ${red.summary}

Run the check, find the cause, and mend that. Don't weaken or skip a test to make it pass. If the cause is outside the code, such as a service that is down, ask.`;
  await change(ui, async ({ operations, session, record }) => {
    const step = await operations.addTask(session, { title: mendingTitle(red), body });
    record(step);
    return `Added task ${step.task.id}.`;
  });
  return menderOf(ui.state, red);
}

export async function mendTarget(ui: Ui): Promise<void> {
  const item = selectedInboxItem(ui.state);
  if (item?.kind !== 'target') return;
  const mender = menderOf(ui.state, item.red);
  const obstacle = mender && obstacleTo(mender, ui.state);
  if (obstacle) return ui.say(`Task ${mender.id} ${obstacle}.`, 'muted');
  await offerForTarget(ui, item.red.into, async () => menderOf(ui.state, item.red) ?? addMender(ui, item.red));
}
