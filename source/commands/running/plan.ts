import { type Call, taskIdOf, usageError } from '../../cli/call.ts';
import { defineCommand } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { withApproval } from '../../clients/actor.ts';
import { CLIENT_NAMES } from '../../clients/index.ts';
import { inMebibytes, LIMITS } from '../../model/limits.ts';
import { requirePerson } from '../../model/rules/guards.ts';
import type { Goal } from '../../operations/plans/add.ts';
import { existingBoard } from '../shared-flags.ts';
import { stopSignal } from '../team/progress.ts';
import { AGENT, clientsOf, DRIVER_FLAGS, dollars } from './agent-flags.ts';

const FLAGS = {
  agent: { value: AGENT.value, choices: AGENT.choices, help: 'The client that plans, or CLIENT:MODEL' },
  from: { value: 'FILE', help: `Plan from a document of up to ${inMebibytes(LIMITS.planBytes)}, or from stdin for -` },
  task: { value: 'ID', help: 'Go on with a planning task that you have answered or sent back' },
  acp: DRIVER_FLAGS.acp,
  'task-budget': DRIVER_FLAGS['task-budget'],
  'task-timeout': { value: 'SECONDS', help: 'End a planner that runs longer' },
} satisfies Flags;

export const command = defineCommand({
  args: '[GOAL…]',
  summary: 'Have an agent turn a goal into tasks (people only)',
  details:
    'Adds a planning task, and runs one read-only agent on it. Its tasks arrive as drafts in a new epic. `mv ID done` releases them, `send-back` has the plan revised, and `discard` removes them. The words after -- are the command of any agent, which gets the prompt on stdin and prints its result; with --agent they are more arguments for that client.',
  flags: FLAGS,
  examples: [
    `agboard plan "Let shoppers use coupons" --agent ${CLIENT_NAMES[0]}`,
    `agboard plan --from docs/design.md --agent ${CLIENT_NAMES[1]}`,
    `agboard plan "Add a licence" -- echo '{"epic": {"name": "Licence"}, "tasks": [{"title": "Add it"}]}'`,
  ],
  output: '{task, epic, tasks}. If the planner asks first, task has the question, epic is null and tasks is empty',
  schema: ({ z, task, epic }) => z.object({ task, epic: z.nullable(epic), tasks: z.array(task) }),
  async run(call) {
    const actor = await call.actor();
    requirePerson({ actor }, 'start a planner');
    const { addPlanningTask, describeGoal, newPlannerName } = await import('../../operations/plans/add.ts');
    const { followPlan, requirePlanner } = await import('./planning.ts');
    const [goal, typedId] = [await goalOf(call), call.flags.task];
    // Whatever can be refused is refused before there is a new board or a new task.
    if (typedId === undefined) describeGoal(goal);
    const [client = null] = clientsOf(call, call.words, 'plan GOAL');
    const planner = {
      client,
      name: newPlannerName(),
      words: call.words,
      folder: call.cwd,
      budgets: { taskUsd: dollars(call, 'task-budget') },
      taskTimeoutSeconds: call.seconds('task-timeout'),
    };
    await requirePlanner(planner);
    const { initBoard } = await import('../../operations/boards/boards.ts');
    const root =
      typedId === undefined
        ? ((await existingBoard(call)) ?? (await initBoard(call.newBoardFolder, undefined, call.has('board'))).root)
        : await call.root();
    const [session, signal] = [withApproval({ root, actor, isRepeatable: true }), stopSignal()];
    const id = typedId === undefined ? (await addPlanningTask(session, goal, planner.name)).task.id : taskIdOf(typedId);
    return followPlan({ session, planner, signal, isQuiet: call.flags.json }, id);
  },
});

async function goalOf(call: Call<typeof FLAGS>): Promise<Goal> {
  const goal = call.args.slice(0, call.args.length - call.words.length).join(' ');
  const { from, task } = call.flags;
  if (task !== undefined && (goal || from !== undefined))
    throw usageError('--task goes on with the goal that the task has.', 'Leave out the goal and --from.');
  if (from === undefined) return { goal };
  const { readLongText } = await import('../../cli/long-text.ts');
  const text = await readLongText(from, 'from', { bytes: LIMITS.planBytes, remedy: 'Plan one part at a time.' });
  return { goal, document: { name: from === '-' ? 'a document' : from, text } };
}
