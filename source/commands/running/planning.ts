// `agboard plan` from the planning task on: it runs the planner, and on a terminal asks the person what they decide.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Reply } from '../../cli/command.ts';
import { askLine } from '../../cli/confirm.ts';
import { tell } from '../../cli/output.ts';
import type { RunnableClient } from '../../clients/client.ts';
import { BoardError } from '../../model/errors.ts';
import { blockedBy } from '../../model/readiness.ts';
import { claim } from '../../model/rules/claims.ts';
import { asksAboutFailure } from '../../model/rules/tries.ts';
import type { Task } from '../../model/task.ts';
import { addUsage, usageFigures } from '../../model/team/usage.ts';
import { formatTime } from '../../model/time.ts';
import { taskView } from '../../model/views.ts';
import { releaseOwn } from '../../operations/claims/tries.ts';
import { discardPlan } from '../../operations/plans/decide.ts';
import { commandsIn, noteShown, type Proposal, readProposal } from '../../operations/plans/proposal.ts';
import { showTask } from '../../operations/reading/show.ts';
import { sendBackTask } from '../../operations/review/send-back.ts';
import type { Session } from '../../operations/session.ts';
import { answerQuestion } from '../../operations/tasks/decisions.ts';
import { moveTask } from '../../operations/tasks/lanes.ts';
import { listAgents } from '../../operations/team/agents.ts';
import { readBoard } from '../../operations/waits/follow.ts';
import { readByUid, type TaskKey } from '../../operations/workspace/by-uid.ts';
import { type Budgets, requireReports } from '../../runner/budget.ts';
import type { RunEvent } from '../../runner/options.ts';
import { requireProgram } from '../../runner/program.ts';
import { workBoard } from '../../runner/work-board.ts';
import { safeLine, safeText } from '../../text/escape.ts';
import { plural } from '../../text/numbers.ts';
import { approvalText, proposalText } from '../display/proposal.ts';
import { taskLine } from '../display/status.ts';
import { paint, sections } from '../display/style.ts';
import { questionLines } from '../display/task-page.ts';
import { liveRows } from './live-rows.ts';
import { printEvent } from './run-display.ts';

type Planner = {
  client: RunnableClient | null;
  name: string;
  words: string[];
  folder: string;
  budgets: Budgets;
  taskTimeoutSeconds: number | undefined;
};

/** With `isQuiet` nobody is asked, and stderr gets only what goes wrong. */
type Sitting = { session: Session; planner: Planner; signal: AbortSignal; isQuiet: boolean };

const LOOK_AGAIN_MS = 300;

export async function requirePlanner({ client, words, folder, budgets }: Planner): Promise<void> {
  requireProgram(client?.program ?? client?.name ?? words[0] ?? '', folder);
  (await client?.loadDriver())?.checkWords?.(words);
  await requireReports(budgets, client);
}

const plannerSession = ({ session, planner }: Sitting): Session => ({
  root: session.root,
  actor: { kind: 'ai', name: planner.name, isNamed: true },
});

/** Throws unless the planner, or another runner's, got somewhere. */
async function runPlanner(sitting: Sitting, key: TaskKey): Promise<void> {
  const { session, planner, signal, isQuiet } = sitting;
  const live = process.stderr.isTTY && !isQuiet ? liveRows(process.stderr) : undefined;
  const onEvent = (event: RunEvent): void => {
    if (event.kind !== 'ready' && event.kind !== 'start' && event.kind !== 'finish')
      (live?.onEvent ?? printEvent)(event);
  };
  const options = {
    ...planner,
    clients: [planner.client],
    onlyTask: key,
    isOnce: true,
    tries: 1,
    idleTimeoutSeconds: 1,
  };
  const { tries } = await workBoard(plannerSession(sitting), { ...options, signal, onEvent }).finally(live?.close);
  const last = tries.find(({ taskId }) => taskId === key.taskId) ?? tries.at(-1);
  if (signal.aborted || ['submitted', 'pending', 'answered'].includes(last?.outcome ?? '')) return;
  const task = await readByUid(session.root, key);
  if (!last && task && (task.submittedAt || task.agentStatus === 'pending' || isTaken(session, task))) return;
  if (!last && task) {
    // The rule for claims names what is in the way.
    const blockers = blockedBy(task, await readBoard(session.root));
    claim(task, { now: formatTime() }, { name: planner.name, blockedBy: blockers });
  }
  const id = task?.id ?? key.taskId;
  throw new BoardError(
    'plan_failed',
    `Task ${id} has no new plan. ${last?.outcome === 'withdrawn' ? 'It was taken from its planner.' : (last?.cause ?? 'No planner could take it.')}`,
    `\`agboard logs ${id}\` has the transcript. To try again, give \`agboard plan --task ${id}\` the agent.`,
  );
}

const isTaken = ({ root }: Session, { id }: Task): boolean => listAgents(root).some(({ taskId }) => taskId === id);

/** False if the person leaves it for later. */
async function askInPlace(
  { session, signal }: Sitting,
  { id, pendingRequest, pendingRequestId }: Task,
): Promise<boolean> {
  const { question = '', choices = [], recommendedChoiceId } = pendingRequest ?? {};
  const lines = choices.map(
    (choice, index) =>
      `  ${paint('cyan', String(index + 1))} ${safeLine(choice.label)}${choice.id === recommendedChoiceId ? ' (recommended)' : ''}`,
  );
  console.error('\n%s\n%s', paint('bold', safeText(question)), lines.join('\n'));
  const typed = await askLine('A number, your own words, or Enter to answer later: ', signal);
  if (!typed) return false;
  const choice = /^\d+$/.test(typed) ? choices[Number(typed) - 1] : choices.find((each) => each.id === typed);
  const answer = choice ? { choiceId: choice.id } : { text: typed };
  await answerQuestion(session, id, { ...answer, requestId: pendingRequestId ?? undefined });
  return true;
}

function offerText(task: Task, proposal: Proposal): string {
  const count = commandsIn(proposal.tasks).length;
  const cost = usageFigures(addUsage(task.runs)).filter(Boolean).join(' · ');
  const note = task.history.findLast(({ kind }) => kind === 'submit')?.reason ?? '';
  return sections(
    proposalText(proposal),
    `${safeLine(note)}${cost && ` Planning took ${cost}.`}${count > 0 ? ` Approving it lets the ${plural(count, 'command')} above run on this machine.` : ''}`,
  );
}

/** Gives the last words, or undefined if the plan was sent back. */
async function decide({ session, signal }: Sitting, task: Task, proposal: Proposal): Promise<string | undefined> {
  console.error('\n%s', offerText(task, proposal));
  for (;;) {
    const typed = await askLine('Approve it (y), revise it (r), discard it (d), or Enter to decide later: ', signal);
    if (!typed || /^no?$/i.test(typed)) return nextSteps(task.id);
    const latest = await showTask(session.root, task.id);
    if (latest.uid !== task.uid || latest.submittedAt !== task.submittedAt)
      return void tell('The plan has changed meanwhile.');
    if (/^y(es)?$/i.test(typed)) return approvalText(await moveTask(session, task.id, 'done'));
    if (/^d(iscard)?$/i.test(typed))
      return `Removed ${plural((await discardPlan(session, task.id)).removed.length, 'draft')}.`;
    const reason = /^r(evise)?$/i.test(typed) && (await askLine('What should change? ', signal));
    if (reason) return void (await sendBackTask(session, task.id, { reason }));
  }
}

const nextSteps = (id: number): string =>
  `Approve the plan with \`agboard mv ${id} done\`, or use \`agboard send-back ${id} --reason TEXT\` or \`agboard discard ${id}\`.`;

async function follow(sitting: Sitting, key: TaskKey): Promise<Reply> {
  const { session, signal, isQuiet } = sitting;
  const isAsking = process.stdin.isTTY && !isQuiet;
  for (;;) {
    const board = await readBoard(session.root);
    const task = (await readByUid(session.root, key)) ?? (await showTask(session.root, key.taskId));
    const { id } = task;
    const proposal = readProposal(board, task);
    const reply = (text: string): Reply => ({
      json: { task: taskView(task, board), epic: proposal.epic, tasks: proposal.tasks },
      text: () => text,
      ...(signal.aborted && { exitCode: signal.reason }),
    });
    const goOn = `A team takes it up, or give \`agboard plan --task ${id}\` the agent.`;
    if (signal.aborted) return reply(`Interrupted. The planning task ${id} stays. ${goOn}`);
    if (task.submittedAt) {
      noteShown(session, task, proposal);
      const text = isAsking
        ? await decide(sitting, task, proposal)
        : sections(offerText(task, proposal), nextSteps(id));
      if (text) return reply(text);
    } else if (asksAboutFailure(task)) await answerQuestion(session, id, { choiceId: 'retry' });
    else if (task.agentStatus === 'pending') {
      if (isAsking && (await askInPlace(sitting, task))) continue;
      const view = taskView(task, board);
      return reply([taskLine(view), ...questionLines(view), `Then: ${goOn}`].join('\n'));
    } else if (isTaken(session, task)) await sleep(LOOK_AGAIN_MS);
    else {
      if (!isQuiet) tell(`Planning, as task ${id}. Ctrl-C stops.`);
      await runPlanner(sitting, key);
    }
  }
}

export async function followPlan(sitting: Sitting, id: number): Promise<Reply> {
  const { uid, plan } = await showTask(sitting.session.root, id);
  if (!plan) throw new BoardError('invalid_argument', `Task ${id} is no planning task.`, 'Give a goal instead.');
  const key = { uid, taskId: id };
  try {
    return await follow(sitting, key);
  } finally {
    await releaseOwn(plannerSession(sitting), key, 'The planner did not start.').catch(() => {});
  }
}
