// What the person can do to one agent.
import { taskVariables } from '../../../model/team/work.ts';
import { loadOperations } from '../../actions/changes.ts';
import { refreshBoard } from '../../actions/live.ts';
import { openMenu } from '../../dialogs/actions.ts';
import { inBackground } from '../../jobs/background.ts';
import { sessionOf } from '../../jobs/write.ts';
import { selectedTaskId } from '../../state/selection.ts';
import type { State } from '../../state/state.ts';
import { agentOn } from '../../state/team.ts';
import type { Ui } from '../../state/ui.ts';
import { keepSelection } from './state.ts';

const taskIdOf = (state: State): number => selectedTaskId(state) ?? 0;

export const worktreeOf = (state: State): string | undefined => state.team.records.get(taskIdOf(state))?.worktree;
export const hasAgent = (state: State): boolean => agentOn(state.team, taskIdOf(state)) !== undefined;

/** Only a client with an interface of its own has a conversation to open. */
export function canTakeOver(state: State): boolean {
  const id = taskIdOf(state);
  return Boolean(state.team.records.get(id)?.conversation || (worktreeOf(state) && agentOn(state.team, id)?.client));
}

export function stopAgent(ui: Ui): void {
  const id = taskIdOf(ui.state);
  const stop = async (): Promise<void> => {
    // R is to start this one again.
    keepSelection(ui);
    const operations = await loadOperations();
    const stopped = await inBackground(ui, `Stopping task ${id}`, operations.stopAgent(sessionOf(ui), id));
    await refreshBoard(ui, [id]);
    ui.say(
      stopped.length > 0 ? `Stopped task ${id}. R starts it again.` : `The agent of task ${id} had ended already.`,
    );
  };
  const items = [
    { key: 'n', label: 'Let it go on', run: () => {} },
    { key: 'y', label: 'Stop it', run: stop },
  ];
  const text = 'The work so far stays. The task becomes a draft, so that no other agent takes it.';
  openMenu(ui, { title: `Stop the agent of task ${id}?`, text, items });
}

export async function openShell(ui: Ui): Promise<void> {
  const id = taskIdOf(ui.state);
  const record = ui.state.team.records.get(id);
  if (!record) return;
  const shell = process.env.SHELL || process.env.ComSpec || 'sh';
  const port = record.port ? `, whose ports start at $AGBOARD_PORT, ${record.port}` : '';
  const greeting = `This is the worktree of task ${id}${port}. \`exit\` goes back to the board.`;
  await ui.host.runProgram({
    command: [shell],
    folder: record.worktree,
    greeting,
    variables: taskVariables(id, record.port),
  });
}

export async function editWorktree(ui: Ui): Promise<void> {
  const folder = worktreeOf(ui.state);
  if (folder) await ui.host.openEditor(folder, null, folder);
}

export async function takeOver(ui: Ui): Promise<void> {
  const [id, folder, { root }] = [taskIdOf(ui.state), worktreeOf(ui.state), sessionOf(ui)];
  if (!folder) return;
  const command = [...(await loadOperations()).ownCommand(root), 'takeover', String(id)];
  const greeting = `Taking over task ${id}. Leave the client to go back to the board.`;
  await ui.host.runProgram({ command, folder, greeting, showsFailure: true });
}
