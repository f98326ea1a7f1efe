// Taking a task, recording work on it, and decisions.
import * as z from 'zod/mini';
import { BoardError, isBoardError } from '../../model/errors.ts';
import { answerInput, laneInput, questionFields, reasonInput, taskIdInput } from '../../model/requests/inputs.ts';
import { conditionIdsAmong, parseConditionId } from '../../model/requests/spelling.ts';
import { answerView } from '../../model/views.ts';
import type { TaskChange } from '../../operations/change.ts';
import { claimTask, releaseTask } from '../../operations/claims/claims.ts';
import { showTask } from '../../operations/reading/show.ts';
import { addConditions, tickConditions } from '../../operations/tasks/conditions.ts';
import { addNote } from '../../operations/tasks/content.ts';
import { answerQuestion, askQuestion, readRequest } from '../../operations/tasks/decisions.ts';
import { moveTask } from '../../operations/tasks/lanes.ts';
import { waitForAnswer, waitForTask } from '../../operations/waits/waits.ts';
import { briefly, defineTool, type Tool } from './tool.ts';

/** Clients give up on a tool call after a minute. */
const LONGEST_WAIT = 50;
const WAIT = `must be a whole number from 0 to ${LONGEST_WAIT}`;
const waitSeconds = z.optional(z.int(WAIT).check(z.gte(0, WAIT), z.lte(LONGEST_WAIT, WAIT)));

const claim = defineTool({
  name: 'claim_task',
  description:
    'Take that task, or without id the next ready one, waiting up to waitSeconds for one. It becomes Doing and Running under your name.',
  fields: { id: z.optional(taskIdInput), waitSeconds },
  async call({ id, waitSeconds: timeoutSeconds }, session, signal) {
    if (id === undefined && timeoutSeconds) return waitForTask(session, { claim: true, timeoutSeconds, signal });
    return (await claimTask(session, { id })) ?? { kind: 'none' };
  },
});

const ACTIONS = ['note', 'check', 'uncheck', 'add_conditions', 'move', 'release', 'start', 'verify'] as const;
const UPDATE_KEYS: Record<(typeof ACTIONS)[number], string[]> = {
  note: ['text'],
  check: ['conditions'],
  uncheck: ['conditions'],
  add_conditions: ['conditions'],
  move: ['lane', 'text'],
  release: ['text'],
  start: [],
  verify: [],
};

const update = defineTool({
  name: 'update_task',
  description:
    'note: record text. check, uncheck: conditions by ID, as AC-1; tick only what you verified, and the last tick finishes the task. add_conditions: conditions as texts. move: to lane; done finishes a task without conditions. release: end your claim. start: give it a branch, and work only in its worktree. verify: run its checks.',
  fields: {
    id: taskIdInput,
    action: z.enum(ACTIONS, `must be one of ${ACTIONS.join(', ')}`),
    text: z.optional(reasonInput),
    conditions: z.optional(z.array(reasonInput, 'must be a list').check(z.minLength(1, 'must not be empty'))),
    lane: z.optional(laneInput),
  },
  async call({ id, action, ...given }, session, signal) {
    const refuse = (fault: string): never => {
      throw new BoardError('invalid_argument', `The action ${action} ${fault}.`, 'Nothing was changed. Call again.');
    };
    const stranger = Object.keys(given).find((key) => !UPDATE_KEYS[action].includes(key));
    if (stranger) refuse(`takes no ${stranger}`);
    const folder = process.cwd();
    if (action === 'verify')
      return (await import('../../operations/workspace/commands.ts')).checkTask(session, id, { folder, signal });
    if (action === 'start') {
      const started = await (await import('../../operations/team/start.ts')).startTask(session, id, { folder, signal });
      return { ...briefly(started), worktree: started.worktree };
    }
    const conditions = (): string[] => given.conditions ?? refuse('needs conditions');
    const conditionIds = (): string[] => conditions().map((typed) => parseConditionId(typed) ?? typed);
    const operations: Record<typeof action, () => Promise<TaskChange>> = {
      note: () => addNote(session, id, given.text ?? refuse('needs text')),
      check: () => tickConditions(session, id, conditionIds(), true),
      uncheck: () => tickConditions(session, id, conditionIds(), false),
      add_conditions: () => addConditions(session, id, conditions()),
      move: () => moveTask(session, id, given.lane ?? refuse('needs lane'), given.text),
      release: () => releaseTask(session, id, given.text),
    };
    const isMistaken = action === 'add_conditions' && conditionIdsAmong(conditions()).length > 0;
    const notice = 'That added a condition whose text is an ID, and ticked none. The action check ticks.';
    return { ...briefly(await operations[action]()), ...(isMistaken && { notice }) };
  },
});

const ask = defineTool({
  name: 'ask_question',
  description: `Ask the person a question with 2 to 10 choices, and wait up to waitSeconds (default ${LONGEST_WAIT}). If answer is null, call again with only id to go on waiting.`,
  fields: { id: taskIdInput, ...z.partial(z.object(questionFields)).shape, waitSeconds },
  async call({ id, waitSeconds: timeoutSeconds = LONGEST_WAIT, ...request }, session, signal) {
    const isResumed = Object.keys(request).length === 0;
    const { requestId = null } = isResumed ? {} : await askQuestion(session, id, readRequest(request).question);
    try {
      const decision = await waitForAnswer(session.root, id, { requestId, timeoutSeconds, signal });
      return { ...briefly(decision), answer: decision.answer };
    } catch (error) {
      if (!isBoardError(error) || error.code !== 'wait_timeout') throw error;
      const notice = 'Not answered yet. Call ask_question with only id to go on waiting, or take other work.';
      return { ...briefly({ task: await showTask(session.root, id) }), answer: null, notice };
    }
  },
});

const answer = defineTool({
  name: 'answer_question',
  description: 'Record the answer that the person gave you in conversation. Never decide for them.',
  fields: { id: taskIdInput, ...answerInput.shape },
  async call({ id, ...input }, session) {
    const change = await answerQuestion(session, id, input);
    return { ...briefly(change), answer: change.task.requestAnswers.map(answerView).at(-1) };
  },
});

export const WORK_TOOLS: Tool[] = [claim, update, ask, answer];
