// A planning task's try: a read-only agent, whose result becomes a question or an epic of drafts.
import { type Planning, plannerNews, plannerPrompt } from '../../agents/prompt/planner.ts';
import { type PlannerResult, readPlannerResult } from '../../model/plans/result.ts';
import { commentMarks } from '../../model/summary.ts';
import type { Task } from '../../model/task.ts';
import { addRun } from '../../operations/claims/tries.ts';
import { codeToPlanFrom, planLog, readPlanConversation, savePlanConversation } from '../../operations/plans/planner.ts';
import { readProposal } from '../../operations/plans/proposal.ts';
import { checkProposed, membersOfPlan, propose } from '../../operations/plans/propose.ts';
import { askQuestion } from '../../operations/tasks/decisions.ts';
import { readBoard } from '../../operations/waits/follow.ts';
import { ownUid } from '../../operations/workspace/by-uid.ts';
import type { RunState } from '../run-state.ts';
import { askAgent } from './ask-agent.ts';
import { type Ended, OVER_BUDGET, recordTry } from './end-try.ts';
import type { Job } from './job.ts';
import type { Result } from './team-job.ts';

type Ending = Omit<Ended, 'historyLength' | 'startedAt'>;

async function askPlanner(run: RunState, job: Job, task: Task, holds: number | undefined): Promise<Ending> {
  const { session, key, client } = job;
  const { root } = session;
  const budgetUsd = run.budget.leftFor(task);
  if (budgetUsd !== undefined && budgetUsd <= 0) return { ...OVER_BUDGET, isCleanExit: false };
  const uid = await ownUid(session, task);
  const board = await run.patiently(() => readBoard(root));
  const code = await codeToPlanFrom(root, run.plan?.target.into);
  if (!code.commit) run.tell('warning', 'The planner sees only what is committed to git, and here nothing is.');
  const check = run.plan?.settings.check ?? board.settings.check;
  const planning: Planning = {
    board,
    task,
    epic: readProposal(board, task).epic,
    members: membersOfPlan(board, task),
    check,
  };
  const saved = readPlanConversation(root, uid);
  const earlier = saved?.client === client?.name ? saved : undefined;
  job.toldComments = new Set(commentMarks(task));
  job.row.phase = 'working';
  const answer = await askAgent<PlannerResult>({
    ...{ run, agent: job, role: 'plan', holds, budgetUsd, log: planLog(root, uid) },
    source: { uid, ...code },
    prompt: plannerPrompt(planning),
    resume: earlier && {
      conversationId: earlier.id,
      news: plannerNews(planning, earlier.historyLength),
      usedBefore: earlier.used,
    },
    async read(given) {
      const result = readPlannerResult(given);
      if ('items' in result) await run.patiently(() => checkProposed(session, key, result));
      return result;
    },
  });
  const { value, fault, conversation } = answer;
  // After a try that came to nothing, the person's words are told again.
  const historyLength = value ? task.history.length : (earlier?.historyLength ?? task.history.length);
  if (conversation && client) savePlanConversation(root, uid, { client: client.name, ...conversation, historyLength });
  if (value && !job.signal.aborted) {
    job.isWatched = false;
    await run.patiently<unknown>(() =>
      'items' in value ? propose(session, key, value) : askQuestion(session, key.taskId, value.question),
    );
    return answer;
  }
  if ((answer.usage.costUsd ?? 0) >= (budgetUsd ?? Number.POSITIVE_INFINITY)) return { ...answer, ...OVER_BUDGET };
  return answer.isCleanExit && fault
    ? { ...answer, ending: `gave no usable plan (${fault.replace(/\.$/, '')})` }
    : answer;
}

/** `holds` is a lock that the agent's processes keep. */
export async function planTask(run: RunState, job: Job, task: Task, holds: number | undefined): Promise<Result> {
  const { session, key, row } = job;
  const startedAt = Date.now();
  job.isWatched = true;
  const ending = await askPlanner(run, job, task, holds);
  // A planner's last message is its result, which is on the board already, and no summary.
  const outcome = await recordTry(run, job, {
    ...ending,
    lastMessage: undefined,
    startedAt,
    historyLength: task.history.length,
  });
  const facts = { at: row.startedAt, by: row.name, role: 'plan', client: row.client, model: row.model, outcome };
  const seconds = Math.round((Date.now() - startedAt) / 1000);
  await run.patiently(() => addRun(session, key, { ...facts, seconds, ...row.usage })).catch(() => {});
  return outcome === 'submitted' || outcome === 'pending'
    ? { outcome }
    : { outcome, cause: `The agent ${ending.ending}.` };
}
