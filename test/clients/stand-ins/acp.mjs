// Version 1 of the Agent Client Protocol, as Copilot CLI 1.0.102 speaks it, with the cost that OpenCode 1.19.5 adds.
import { randomUUID } from 'node:crypto';
import path from 'node:path';

const OPTIONS = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({ optionId: kind, kind, name: kind }));

export function play(world) {
  const send = (message) => world.send({ jsonrpc: '2.0', ...message });
  const replies = [];
  let sessionId;
  let isCancelled = false;
  let steps = [];
  // Tokens count from the client's start.
  let before;
  const tell = (sessionUpdate, fields) =>
    send({ method: 'session/update', params: { sessionId, update: { sessionUpdate, ...fields } } });
  const say = (text) => tell('agent_message_chunk', { content: { type: 'text', text } });

  async function callTool(step) {
    const toolCall = {
      toolCallId: 'call_0',
      status: 'pending',
      title: step.title ?? 'A step',
      ...(step.shell
        ? { kind: 'execute', rawInput: step.title ? undefined : { command: step.shell } }
        : { kind: 'edit', locations: [{ path: path.resolve(step.edit) }] }),
    };
    tell('tool_call', toolCall);
    const params = { sessionId, toolCall, options: OPTIONS };
    const { outcome } = await new Promise((resolve) =>
      send({ id: replies.push(resolve) - 1, method: 'session/request_permission', params }),
    );
    const isAllowed = outcome.optionId === 'allow_once';
    const content = [{ type: 'content', content: { type: 'text', text: isAllowed ? world.act(step) : 'Rejected' } }];
    tell('tool_call_update', { toolCallId: 'call_0', status: isAllowed ? 'completed' : 'failed', content });
    return isAllowed;
  }

  /** A turn that is cut short leaves its steps for the next. */
  async function turn() {
    before ??= world.requests(sessionId) ?? 0;
    const end = (stopReason) => {
      const total = world.requests(sessionId) ?? 0;
      tell('usage_update', { used: 10_000, size: 200_000, cost: { amount: 0.025 * total, currency: 'USD' } });
      return {
        result: { stopReason, usage: { inputTokens: 10_000 * (total - before), outputTokens: 500 * (total - before) } },
      };
    };
    isCancelled = false;
    if (steps.length === 0) steps = [...world.nextTurn(), { isLast: true }];
    tell('of_a_later_version', {});
    for (let step = steps.shift(); !step.isLast; step = steps.shift()) {
      await world.stall(step);
      if (step.limit) return { error: { code: 429, message: 'Rate limit exceeded. Try again later.' } };
      if (step.refusal) return { error: { code: -32000, message: 'Authentication required' } };
      if (!step.awaitMessage && !step.error) world.count(sessionId);
      if (step.say || step.error) {
        say(step.say ?? step.error);
        return step.error ? { result: { stopReason: 'end_turn' } } : end('end_turn');
      }
      // OpenCode ends its turn at a denial.
      if (!step.awaitMessage && !(await callTool(step))) return end('end_turn');
      if (isCancelled) return end('cancelled');
    }
    world.count(sessionId);
    say('All ');
    say('done');
    return end('end_turn');
  }

  const METHODS = {
    initialize: () => ({ result: { protocolVersion: 1, agentCapabilities: { loadSession: true } } }),
    'session/new'() {
      sessionId = randomUUID();
      return { result: { sessionId } };
    },
    'session/load'(params) {
      if (world.requests(params.sessionId) === undefined) return { error: { code: -32002, message: 'Not found' } };
      sessionId = params.sessionId;
      say('Said in an earlier try');
      return { result: {} };
    },
    'session/set_config_option': () => ({ result: { configOptions: [] } }),
    'session/prompt': turn,
  };
  return async ({ id, method, params, result }) => {
    if (!method) return replies[id](result);
    if (method !== 'session/cancel') return send({ id, ...(await METHODS[method](params)) });
    isCancelled = true;
    world.wake();
  };
}
