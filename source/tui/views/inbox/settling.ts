// What the Inbox does with its items, beside answering.

import { CLIENT_NAMES } from '../../../clients/index.ts';
import { asksAboutFailure } from '../../../model/rules/tries.ts';
import { isAgentLabel, parseAgent } from '../../../model/team/agent-choice.ts';
import { describeOrigin, needsApproval } from '../../../model/team/trust.ts';
import type { TaskView } from '../../../model/views.ts';
import { showTask } from '../../../operations/reading/show.ts';
import { change, loadOperations, nameTasks, showTeam } from '../../actions/changes.ts';
import { askForText, openMenu } from '../../dialogs/actions.ts';
import { inBackground, sessionOf, startJob } from '../../jobs/background.ts';
import { loadedTask, targetTasks } from '../../state/focus.ts';
import { inside } from '../../state/layout.ts';
import { describeError, type State, type Ui } from '../../state/state.ts';
import { land } from '../review/deciding.ts';
import type { InboxItem } from './items.ts';
import { inboxPage, scrollItem } from './page.ts';
import { inboxPanes, inboxState, selectedInboxItem } from './state.ts';

const LOG_ENTRIES = 60;

const itemHeight = (state: State): number => inside(inboxPanes(state).item).height;

export const isReadToEnd = (state: State): boolean =>
  inboxState.of(state).top + itemHeight(state) >= (inboxPage(state).mustRead ?? 0);

/** What will run is read to its end before it is allowed. The key scrolls on until then. */
export function hasUnreadPart(ui: Ui): boolean {
  if (isReadToEnd(ui.state)) return false;
  scrollItem(ui, itemHeight(ui.state) - 2);
  ui.say('There is more to read. Press the key again.', 'attention');
  return true;
}

type Permission = Extract<InboxItem, { kind: 'permission' }>;

async function answerPermission(
  ui: Ui,
  { agent, request }: Permission,
  answer: { isAllowed: boolean; isAlways?: boolean; pattern?: string; reason?: string | undefined },
): Promise<void> {
  const { settlePermission, listRunners } = await loadOperations();
  // The runner takes a moment to hear of it, and meanwhile the next item follows.
  showTeam(ui, { answered: new Set(ui.state.team.answered).add(request.id) });
  try {
    await inBackground(
      ui,
      `Telling ${agent.name}`,
      settlePermission(sessionOf(ui), agent.taskId, { ...answer, requestId: request.id }),
    );
    ui.say(`${answer.isAllowed ? 'Allowed' : 'Denied'} ${request.tool} for task ${agent.taskId}.`);
  } finally {
    const answered = new Set([...ui.state.team.answered].filter((id) => id !== request.id));
    showTeam(ui, { answered, runners: listRunners(ui.state.board.root) });
  }
}

function askHowWide(ui: Ui, item: Permission, patterns: string[]): void {
  const items = [
    { label: 'Exactly this command', run: () => answerPermission(ui, item, { isAllowed: true, isAlways: true }) },
    ...patterns
      .toReversed()
      .map((pattern) => ({ label: pattern, run: () => answerPermission(ui, item, { isAllowed: true, pattern }) })),
  ];
  const text = 'For any task, until the run ends. A * stands for any arguments, but no second command.';
  openMenu(ui, { title: `Always allow ${item.request.tool}`, text, items });
}

export async function decidePermission(ui: Ui, key: string): Promise<void> {
  const item = selectedInboxItem(ui.state);
  if (item?.kind !== 'permission') return;
  if (key === 'N') {
    const form = {
      title: `Deny task ${item.agent.taskId}’s request`,
      label: 'Reason',
      placeholder: 'What should the agent do instead?',
    };
    askForText(ui, form, (reason) => answerPermission(ui, item, { isAllowed: false, reason: reason || undefined }));
  } else if (key === 'n' || !hasUnreadPart(ui)) {
    if (key === 'Y' && item.request.patterns) askHowWide(ui, item, item.request.patterns);
    else await answerPermission(ui, item, { isAllowed: key !== 'n', isAlways: key === 'Y' });
  }
}

export async function approveCommand(ui: Ui): Promise<void> {
  const item = selectedInboxItem(ui.state);
  if (item?.kind !== 'command' || hasUnreadPart(ui)) return;
  const { approveCommands, boardCommands, withApproval } = await loadOperations();
  await approveCommands(withApproval(sessionOf(ui)), [item.command]);
  showTeam(ui, { commands: boardCommands(ui.state.board).filter(needsApproval) });
  ui.say(`Approved ${item.command.status === 'removed' ? 'the removal of ' : ''}${describeOrigin(item.command)}.`);
}

/** With `agent`, the tasks get its label in place of any other agent's. */
async function retry(ui: Ui, tasks: TaskView[], agent?: string): Promise<void> {
  await change(ui, async ({ operations, session, record }) => {
    for (const { id, labels, pendingRequestId } of tasks) {
      const label = `agent:${agent}`;
      const removeLabels = labels.filter((each) => isAgentLabel(each) && each.toLowerCase() !== label.toLowerCase());
      if (agent) record(...(await operations.editTasks(session, [id], { addLabels: [label], removeLabels })));
      record(
        await operations.answerQuestion(session, id, { choiceId: 'retry', requestId: pendingRequestId ?? undefined }),
      );
    }
    return `${agent ?? 'Agents'} will try ${nameTasks(tasks)} again.`;
  });
  ui.update({ marked: new Set() });
}

export async function retryFailed(ui: Ui): Promise<void> {
  const { board, team } = ui.state;
  const asking = targetTasks(ui.state).filter(({ agentStatus }) => agentStatus === 'pending');
  const tasks = (await Promise.all(asking.map(({ id }) => showTask(board.root, id)))).filter(asksAboutFailure);
  if (tasks.length === 0) return ui.say('Only a task whose agents have failed can be tried again.', 'muted');
  const running = team.runners.flatMap(({ clients = [] }) => clients);
  const installed = (await loadOperations()).installedAmong(board.root, CLIENT_NAMES);
  const items = [...new Set([...running, ...installed])].map((agent) => ({
    label: agent,
    ...(!running.some((each) => parseAgent(each).name === parseAgent(agent).name) && { detail: 'once a team has it' }),
    run: () => retry(ui, tasks, agent),
  }));
  const asBefore = { label: 'As before', run: () => retry(ui, tasks) };
  openMenu(ui, { title: `Try ${nameTasks(tasks)} again`, text: 'With which agent?', items: [asBefore, ...items] });
}

export function loadFailureLog(ui: Ui): void {
  const task = loadedTask(ui.state)?.task;
  const { log } = inboxState.of(ui.state);
  if (!task || !asksAboutFailure(task) || (log?.id === task.id && log.requestId === task.pendingRequestId)) return;
  const read = async (): Promise<string> => {
    const entries = (await loadOperations()).openLog(ui.state.board.root, task.id)().slice(-LOG_ENTRIES);
    return entries.map(({ kind, text }) => (kind === 'output' ? text : `${text}\n`)).join('');
  };
  const show = (text: string): void =>
    inboxState.update(ui, { log: { id: task.id, requestId: task.pendingRequestId, text } });
  startJob(ui, 'Reading the log', () => read().catch(describeError), show);
}

/** One task at a time, and only as the Inbox shows it. */
export async function landSubmitted(ui: Ui): Promise<void> {
  const task = targetTasks(ui.state).find(({ submittedAt }) => submittedAt);
  if (!task) return;
  const isShown = ui.state.opened.length === 0 && selectedInboxItem(ui.state)?.id === task.id;
  await land(ui, task, isShown ? ui.state.team.changes.get(task.id)?.version : undefined);
}
