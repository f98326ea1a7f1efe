// What the scripted agent can do. Each tool really does it, and reports it as an agent's client would.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const AGBOARD = path.join(import.meta.dirname, '../../dist/agboard.cjs');
const STEP_MILLISECONDS = 700;
/** Made up, so that the board has a cost to show. */
const STEP_USD = 0.013;

const node = (args) =>
  new Promise((resolve) => {
    execFile(process.execPath, args, (error, stdout, stderr) => resolve({ error, output: stdout + stderr }));
  });

export function tools(client, isUnattended) {
  let steps = 0;
  let spentBefore = 0;
  const text = (words) => ({ type: 'text', text: words });

  async function think() {
    if (!isUnattended) await sleep(STEP_MILLISECONDS);
    const cost = { amount: spentBefore + ++steps * STEP_USD, currency: 'USD' };
    client.tell({ sessionUpdate: 'usage_update', used: 0, size: 0, cost });
  }

  /** `act` gives what the call printed. */
  async function call(kind, title, act) {
    await think();
    const toolCall = { toolCallId: String(steps), kind, title, rawInput: kind === 'execute' ? { command: title } : {} };
    client.tell({ sessionUpdate: 'tool_call', ...toolCall, status: 'in_progress' });
    const content = [{ type: 'content', content: text((await act(toolCall)) ?? '') }];
    client.tell({ sessionUpdate: 'tool_call_update', toolCallId: toolCall.toolCallId, status: 'completed', content });
  }

  async function agboard(args) {
    const { error, output } = await node([AGBOARD, ...args]);
    if (error) throw new Error(output);
    return output;
  }

  const sayAtOnce = (words) => client.tell({ sessionUpdate: 'agent_message_chunk', content: text(`${words}\n\n`) });

  return {
    sayAtOnce,
    say: (words) => think().then(() => sayAtOnce(words)),
    async readTask() {
      const { task } = JSON.parse(await agboard(['show', process.env.AGBOARD_TASK, '--json']));
      spentBefore = task.runs.reduce((sum, run) => sum + (run.role === 'review' ? 0 : (run.costUsd ?? 0)), 0);
      return task;
    },
    read: (file) => call('read', file, () => {}),
    write: (file, content) => call('edit', file, () => fs.writeFileSync(file, content)),
    /** Takes pairs of old and new text. A script may be started twice, so an edit that is there already is passed over. */
    edit: (file, ...pairs) =>
      call('edit', file, () => {
        for (const [before, after] of pairs) {
          const content = fs.readFileSync(file, 'utf8');
          if (!(after && content.includes(after)))
            fs.writeFileSync(
              file,
              content.replace(before, () => after),
            );
        }
      }),
    board: (...args) => call('execute', ['agboard', ...args].join(' '), () => agboard(args).then(() => {})),
    test: (file, { asks = false } = {}) =>
      call('execute', `node ${file}`, async (toolCall) => {
        const options = ['allow_once', 'reject_once'].map((kind) => ({ kind, optionId: kind, name: kind }));
        const answer = asks && (await client.ask('session/request_permission', { toolCall, options }));
        if (answer && answer.outcome.optionId !== 'allow_once') return 'Not allowed, so the check will have to tell.';
        return (await node(['--test-reporter=spec', file])).output.replace(/^ℹ.*\n/gm, '');
      }),
  };
}
