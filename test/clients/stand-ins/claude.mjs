// Claude Code 2.1.358, with stream-json in both directions.
import { randomUUID } from 'node:crypto';
import path from 'node:path';

export function play(world) {
  const { args, send } = world;
  const resumed = args.includes('--resume') ? args[args.indexOf('--resume') + 1] : undefined;
  const session_id = resumed ?? randomUUID();
  const replies = new Map();
  const queued = [];
  let isBusy = false;

  function totals() {
    const requests = world.requests(session_id) ?? 0;
    const tokens = {
      inputTokens: 9000 * requests,
      cacheReadInputTokens: 1000 * requests,
      outputTokens: 500 * requests,
    };
    return { total_cost_usd: 0.025 * requests, modelUsage: { sonnet: tokens } };
  }
  const result = (fields) =>
    send({ type: 'result', subtype: 'success', is_error: false, session_id, ...totals(), ...fields });
  const echo = () => queued.splice(0).map((message) => send({ ...message, isReplay: true }));
  function say(block) {
    world.count(session_id);
    send({ type: 'assistant', message: { role: 'assistant', content: [block] }, session_id });
  }

  async function callTool(step) {
    const [name, input] = step.shell
      ? ['Bash', { command: step.shell, ...step.input }]
      : step.edit
        ? ['Write', { file_path: path.resolve(step.edit), content: 'edited\n' }]
        : ['AskUserQuestion', { questions: [step.question] }];
    say({ type: 'tool_use', id: 'toolu_0', name, input });
    const request_id = randomUUID();
    send({
      type: 'control_request',
      request_id,
      request: { subtype: 'can_use_tool', tool_name: name, input, ...step.request },
    });
    const { response } = await new Promise((resolve) => replies.set(request_id, resolve));
    const content = response.behavior === 'allow' ? world.act(step) : response.message;
    send({ type: 'user', message: { role: 'user', content: [{ type: 'tool_result', content }] } });
    return response;
  }

  async function turn() {
    send({ type: 'system', subtype: 'init', session_id });
    send({ type: 'of_a_later_version' });
    for (const step of world.nextTurn()) {
      echo();
      await world.stall(step);
      if (step.result) {
        say({ type: 'tool_use', id: 'toolu_0', name: 'StructuredOutput', input: step.result });
        return result({ structured_output: step.result });
      }
      if (step.limit) {
        const resetsAt = Math.ceil(Date.now() / 1000) + step.limit;
        send({ type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt } });
        return result({ is_error: true, api_error_status: 429 });
      }
      if (step.refusal) {
        const error = { login: 'authentication_failed', billing: 'billing_error' }[step.refusal];
        send({ type: 'assistant', error, message: { content: [{ type: 'text', text: 'Credit balance is too low' }] } });
        return result({ is_error: true, api_error_status: 400 });
      }
      if (step.say) return [say({ type: 'text', text: step.say }), result()];
      const task_type = step.subagent ? 'local_agent' : step.background && 'local_bash';
      if (task_type) send({ type: 'system', subtype: 'background_tasks_changed', tasks: [{ task_type }] });
      if (task_type) setTimeout(finishInBackground, 200);
      else if (!step.awaitMessage && (await callTool(step)).interrupt)
        return result({ subtype: 'error_during_execution', is_error: true });
    }
    echo();
    say({ type: 'text', text: 'All done' });
    result();
  }

  function finishInBackground() {
    send({ type: 'system', subtype: 'background_tasks_changed', tasks: [] });
    turn();
  }

  if (resumed && world.requests(resumed) === undefined) {
    result({ subtype: 'error_during_execution', is_error: true, errors: ['No conversation found'] });
    process.exit(1);
  }
  process.on('SIGINT', () => {
    result({ subtype: 'error_during_execution', is_error: true });
    process.exit(0);
  });
  return (message) => {
    if (message.type === 'control_response') return replies.get(message.response.request_id)(message.response);
    if (message.type === 'control_request') {
      const session = { total_cost_usd: totals().total_cost_usd, model_usage: totals().modelUsage };
      // It has no sandbox, and says so unless a test wants otherwise.
      const enabled = args.includes('--as-confined');
      const sandbox = { enabled, autoAllowBashIfSandboxed: true, excludedCommands: ['docker *'] };
      const effective = { sandbox, permissions: { ask: ['Bash(git push:*)'], deny: ['WebFetch'] } };
      const answer = message.request.subtype === 'get_settings' ? { effective } : { session };
      const response = { subtype: 'success', request_id: message.request_id, response: answer };
      return send({ type: 'control_response', response });
    }
    queued.push(message);
    if (isBusy) return world.wake();
    isBusy = true;
    turn().then(() => (isBusy = false));
  };
}
