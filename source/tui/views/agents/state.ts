import type { Board } from '../../../model/board.ts';
import { isOpen, type TaskSummary } from '../../../model/summary.ts';
import type { AgentRow, Pause, RunnerStatus } from '../../../model/team/work.ts';
import { compareText } from '../../../model/time.ts';
import { clamp } from '../../../text/numbers.ts';
import { selectedIn, selectId } from '../../state/focus.ts';
import { bodyArea } from '../../state/layout.ts';
import { rememberLast } from '../../state/remember.ts';
import { type Area, createSlice, type ItemId, type List, type State, type Ui } from '../../state/state.ts';

export type AgentItem = { id: ItemId; taskId?: number } & (
  | { kind: 'agent'; agent: AgentRow }
  | { kind: 'pause'; pause: Pause }
  | { kind: 'notice'; text: string }
  /** No runner has it just now, but its transcript may still be wanted. */
  | { kind: 'task'; task: TaskSummary }
);

/** `now` goes by the second, for the ages of agents. `isReading` gives the transcript the keys. */
export const agentsState = createSlice({ now: 0, isReading: false, hasPicked: false });

export const keepSelection = (ui: Ui): void => agentsState.update(ui, { hasPicked: true });

const MOST_FINISHED = 20;
const LEAST_TRANSCRIPT_HEIGHT = 5;
/** In a lower window, the transcript that is being read takes the list's room too. */
const BOTH_FROM = 30;

/** What agents have in hand or have left for the person, and then what a team finished last. */
const workedTasks = rememberLast((board: Board): TaskSummary[] => {
  const worked = [...board.tasks.values()].filter(
    (task) => !task.archivedAt && (task.lastRunAt || task.agentStatus === 'running'),
  );
  const finished = worked.filter((task) => !isOpen(task)).sort((a, b) => compareText(b.lastRunAt, a.lastRunAt));
  return [...worked.filter(isOpen).sort((a, b) => a.id - b.id), ...finished.slice(0, MOST_FINISHED)];
});

const itemsFor = rememberLast((board: Board, runners: RunnerStatus[]): AgentItem[] => {
  const agents = runners.flatMap((runner) => runner.agents).sort((a, b) => a.taskId - b.taskId);
  const others = workedTasks(board).filter(({ id }) => !agents.some(({ taskId }) => taskId === id));
  const notices = new Set(runners.flatMap((runner) => runner.notices ?? []));
  return [
    ...runners.flatMap(({ id, pauses }) =>
      pauses.map((pause): AgentItem => ({ kind: 'pause', id: `${id} ${pause.client}`, pause })),
    ),
    ...[...notices].map((text): AgentItem => ({ kind: 'notice', id: text, text })),
    ...agents.map((agent): AgentItem => ({ kind: 'agent', id: agent.taskId, taskId: agent.taskId, agent })),
    ...others.map((task): AgentItem => ({ kind: 'task', id: task.id, taskId: task.id, task })),
  ];
});

export const AGENT_LIST: List<AgentItem> = {
  name: 'agents',
  items: ({ board, team }) => itemsFor(board, team.runners),
  onSelect: keepSelection,
  onPoint: (ui) => agentsState.update(ui, { isReading: false, hasPicked: true }),
};

export const selectedAgentItem = (state: State): AgentItem | undefined => selectedIn(state, AGENT_LIST);

/** Until the person picks a row or goes into one, the selection leaves finished work for an agent that is at work. */
export function followLiveWork(ui: Ui): void {
  const { state } = ui;
  const { isReading, hasPicked } = agentsState.of(state);
  if (isReading || hasPicked || state.dialog || state.opened.length > 0 || selectedAgentItem(state)?.kind === 'agent')
    return;
  const live = AGENT_LIST.items(state).find(({ kind }) => kind === 'agent');
  if (live) ui.update(selectId(state, AGENT_LIST, live.id));
}

export function agentsLayout(state: State): { list: Area | undefined; transcript: Area } {
  const body = bodyArea(state);
  if (agentsState.of(state).isReading && body.height < BOTH_FROM) return { list: undefined, transcript: body };
  const most = Math.min(Math.max(5, Math.floor(body.height * 0.46)), body.height - LEAST_TRANSCRIPT_HEIGHT);
  const height = clamp(AGENT_LIST.items(state).length + 2, 3, most);
  return { list: { ...body, height }, transcript: { ...body, height: body.height - height } };
}
