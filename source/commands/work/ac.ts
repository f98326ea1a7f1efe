import { type Call, conditionIdsOf, conditionTextsOf } from '../../cli/call.ts';
import { defineCommand, type Reply } from '../../cli/command.ts';
import { conditionIdsAmong } from '../../model/requests/spelling.ts';
import type { TaskChange } from '../../operations/change.ts';
import { changeLine } from '../display/status.ts';
import { conditionLines } from '../display/task-page.ts';

function reply(change: TaskChange): Reply {
  const { task } = change;
  return { json: { task }, text: () => [changeLine(change), ...conditionLines(task)].join('\n') };
}

async function tick(call: Call, done: boolean): Promise<Reply> {
  const { tickConditions } = await import('../../operations/tasks/conditions.ts');
  return reply(await tickConditions(await call.session(), call.taskId, conditionIdsOf(call.args.slice(1)), done));
}

export const check = defineCommand({
  args: 'ID CONDITION…',
  summary: 'Tick conditions; the last one finishes the task',
  examples: ['agboard ac check 1 AC-1 2'],
  output: '{task}',
  schema: ({ z, task }) => z.object({ task }),
  run: (call) => tick(call, true),
});

export const uncheck = defineCommand({
  args: 'ID CONDITION…',
  summary: 'Mark conditions as unmet',
  examples: ['agboard ac uncheck 1 2'],
  output: '{task}',
  schema: ({ z, task }) => z.object({ task }),
  run: (call) => tick(call, false),
});

export const add = defineCommand({
  args: 'ID TEXT…',
  summary: 'Add acceptance conditions, one for each argument',
  details:
    "With --check, an agent's tick runs that command and is refused if it fails, and it runs again before the work lands. Typing it on a terminal approves it; otherwise a person does with `agboard trust`.",
  flags: {
    check: { value: 'COMMAND', help: 'A shell command that passes when the condition is met' },
  },
  examples: ['agboard ac add 1 "A used code is refused" "The error names the code"'],
  output: '{task}',
  schema: ({ z, task }) => z.object({ task }),
  async run(call) {
    const { addConditions } = await import('../../operations/tasks/conditions.ts');
    const [id, texts] = [call.taskId, conditionTextsOf(call, call.args.slice(1))];
    const change = await addConditions(await call.typingSession(), id, texts, call.flags.check);
    const meant = conditionIdsAmong(texts).join(' ');
    const added = change.after.acceptance
      .slice(-texts.length)
      .filter(({ text }) => conditionIdsAmong([text]).length > 0);
    if (meant) {
      const undoing = `agboard ac rm ${id} ${added.map((each) => each.id).join(' ')}`;
      call.hint(
        `That added a condition, and ticked none. \`${undoing}\` removes it, and \`agboard ac check ${id} ${meant}\` ticks.`,
      );
    }
    return reply(change);
  },
});

export const remove = defineCommand({
  args: 'ID CONDITION…',
  summary: 'Remove conditions',
  examples: ['agboard ac rm 1 3'],
  output: '{task}',
  schema: ({ z, task }) => z.object({ task }),
  async run(call) {
    const { removeConditions } = await import('../../operations/tasks/conditions.ts');
    return reply(await removeConditions(await call.typingSession(), call.taskId, conditionIdsOf(call.args.slice(1))));
  },
});
