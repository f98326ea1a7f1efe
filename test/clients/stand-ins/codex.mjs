// The app server of Codex 0.177.3, where every command asks for approval.
import { randomUUID } from 'node:crypto';
import path from 'node:path';

const tokens = (requests) => ({ inputTokens: 10_000 * requests, outputTokens: 500 * requests });

export function play(world) {
  const { send } = world;
  const replies = [];
  let threadId;
  let turnId;
  let isInterrupted = false;
  const tell = (method, params) => send({ method, params: { threadId, turnId, ...params } });
  const ask = (method, params) =>
    new Promise((resolve) => send({ id: replies.push(resolve) - 1, method, params: { threadId, turnId, ...params } }));
  const tellUsage = (total) =>
    tell('thread/tokenUsage/updated', { tokenUsage: { total: tokens(total), last: tokens(1) } });
  function endTurn(status, error = null) {
    tell('turn/completed', { turn: { id: turnId, status, error } });
    turnId = undefined;
  }

  async function callTool(step) {
    const command = step.shell && `/bin/bash -lc '${step.shell.replaceAll("'", `'"'"'`)}'`;
    const item = step.shell
      ? { type: 'commandExecution', id: 'call_0', command }
      : {
          type: 'fileChange',
          id: 'call_0',
          changes: [{ path: path.resolve(step.edit), kind: { type: 'add' }, diff: 'edited\n' }],
        };
    tell('item/started', { item: { ...item, status: 'inProgress' } });
    const { decision } = await ask(`item/${item.type}/requestApproval`, {
      itemId: item.id,
      command,
      cwd: process.cwd(),
      ...step.request,
    });
    const outcome =
      decision === 'accept' ? { status: 'completed', aggregatedOutput: world.act(step) } : { status: 'declined' };
    tell('item/completed', { item: { ...item, ...outcome } });
  }

  async function turn() {
    tell('turn/started', { turn: { id: turnId, status: 'inProgress' } });
    tell('of/a/later/version', {});
    for (const step of world.nextTurn()) {
      await world.stall(step);
      if (step.limit) {
        const primary = { usedPercent: 100, resetsAt: Math.ceil(Date.now() / 1000) + step.limit };
        tell('account/rateLimits/updated', { rateLimits: { primary, secondary: null } });
        return endTurn('failed', { message: 'You’ve hit your usage limit.', codexErrorInfo: 'usageLimitExceeded' });
      }
      if (step.refusal) return endTurn('failed', { message: 'Log in again.', codexErrorInfo: 'unauthorized' });
      if (step.awaitMessage) continue;
      await (step.question ? ask('item/tool/requestUserInput', { questions: [step.question] }) : callTool(step));
      tellUsage(world.count(threadId));
      if (isInterrupted) return endTurn('interrupted');
    }
    tell('item/completed', { item: { type: 'agentMessage', id: 'msg_0', text: 'All done' } });
    tellUsage(world.count(threadId));
    endTurn('completed');
  }

  const METHODS = {
    initialize: () => ({}),
    'experimentalFeature/list': () =>
      !world.args.includes('old=1') && { data: [{ name: 'network_proxy', stage: 'beta' }] },
    // The second root is what setup's line for a synced board comes to in a worktree.
    'config/read': ({ cwd }) => ({
      config: {
        projects: { '/trusted': { trust_level: 'trusted' } },
        developer_instructions: 'Be brief.',
        sandbox_workspace_write: { writable_roots: ['/cache', `${cwd}/.git/agboard`] },
      },
    }),
    'thread/start'({ model = 'its-default' }) {
      threadId = randomUUID();
      return { model, thread: { id: threadId } };
    },
    'thread/resume'(params) {
      if (world.requests(params.threadId) === undefined) return undefined;
      threadId = params.threadId;
      setImmediate(() => tellUsage(world.requests(threadId)));
      return { thread: { id: threadId } };
    },
    'turn/start'() {
      turnId = randomUUID();
      setImmediate(turn);
      return { turn: { id: turnId, status: 'inProgress' } };
    },
    'turn/steer'({ expectedTurnId }) {
      world.wake();
      return expectedTurnId === turnId ? { turnId } : undefined;
    },
    'turn/interrupt'() {
      isInterrupted = true;
      return {};
    },
  };
  return ({ id, method, params, result }) => {
    if (!method) return replies[id](result);
    if (id === undefined) return;
    const answer = METHODS[method](params);
    send(answer ? { id, result: answer } : { id, error: { code: -32600, message: 'not found' } });
  };
}
