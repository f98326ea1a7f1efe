// What a planner is told: how to plan, the goal, the board, and what has happened since its last result.
import type { Board } from '../../model/board.ts';
import { LIMITS } from '../../model/limits.ts';
import { openTasks } from '../../model/order.ts';
import { isProposed } from '../../model/plans/drafts.ts';
import { describeAnswer } from '../../model/rules/decisions.ts';
import { commentsOf, LANE_NAMES, type Task } from '../../model/task.ts';
import type { EpicView } from '../../model/views.ts';
import type { Member } from '../../operations/plans/propose.ts';
import { joined, listed } from './markdown.ts';

export type Planning = { board: Board; task: Task; epic: EpicView | null; members: Member[]; check: string | null };

const LISTED_TASKS = 200;

const INSTRUCTIONS = `# Plan work for a team of coding agents

Turn the goal below into tasks. A person reads your plan once and approves it. Then each task goes to an agent that works alone in a git worktree, and knows only the code, the epic's plan and its own task. Its work lands as one commit, once the project's check and the task's own commands pass.

You are in a copy of the project, and can only read. Change nothing, and run no agboard command. Before you plan, read the project's instructions for agents and the code that the goal touches, so that you name real files and follow what is there.

## Ask first, but seldom

If the goal can be read in two ways that lead to different tasks, and the code doesn't settle it, hand in one question and no plan. You will be started again with the answer. Don't ask about what has a usual answer, or is cheap to change later: decide it, and say in the epic's plan what you assumed.

## What makes a plan work

- A small goal gets one task. Split only where a piece would be too large to review, or where pieces can run side by side.
- Each task leaves the check green by itself, and brings its own tests and docs. There is no task for "the tests" or for "tidying up".
- A person can review each task's diff in a few minutes. Cut by behaviour, and not by layer.
- A task's body says what to build, in which files, and what to leave alone. Spell out each name and shape that two tasks share.
- Each condition is something that another person could verify. Where a command can do that, give it as \`check\`: it runs from the project's folder, fails before the work and passes after it. Use the project's own tools, with no network. Don't repeat the project's check, which always runs.
- A task depends on another only if it needs that one's code. Every other dependency leaves agents idle.
- Tasks that don't depend on each other run at the same time, so keep them off each other's files. If several must change one file, let an earlier task make that change, or put them in turn.
- Don't plan what an open task already covers. Depend on it by its ID.
- What only a person can do, such as opening an account, is a task with "assignee": "human".

## Your result

Your last message is one JSON object and nothing else. It is a plan, of at most ${LIMITS.planTasks} tasks:

{"epic": {"name": "A few words", "plan": "Markdown for every agent: the goal, the decisions, what is left out"}, "tasks": [{"key": "rules", "title": "One line, in the imperative", "body": "Markdown", "acceptance": ["A condition", {"text": "Another", "check": "a shell command"}], "dependsOn": []}]}

\`dependsOn\` holds keys of your tasks, or IDs of open ones. A task may also have \`labels\`. Or it is a question, with 2 to 10 choices:

{"question": {"question": "…?", "choices": [{"id": "a", "label": "…"}, {"id": "b", "label": "…"}], "recommendedChoiceId": "a"}}`;

function otherTasks({ board, members }: Planning): string[] {
  const own = new Set(members.map(({ task }) => task?.id));
  const others = openTasks(board).filter(({ id, plan, isSample }) => !plan && !isSample && !own.has(id));
  const lines = others
    .slice(0, LISTED_TASKS)
    .map(({ id, title, taskStatus, isDraft }) => `${id} (${isDraft ? 'draft' : LANE_NAMES[taskStatus]}): ${title}`);
  return others.length > LISTED_TASKS ? [...lines, `and ${others.length - LISTED_TASKS} more`] : lines;
}

/** What the person has said since the task's history had that length. */
function personsWords(task: Task, since: number): string[] {
  const history = task.history.slice(since);
  const answers = history.filter(({ kind }) => kind === 'answer').length;
  return [
    ...task.requestAnswers
      .slice(since > 0 ? task.requestAnswers.length - answers : 0)
      .map((answer) => `They answered "${answer.question}": ${describeAnswer(answer)}`),
    ...commentsOf({ history }).map(
      ({ kind, reason }) => `They ${kind ? 'sent the plan back' : 'commented'}: ${reason}`,
    ),
    ...task.acceptance
      .filter(({ done, text }) => !done && !history.some(({ reason }) => reason === text))
      .map(({ text }) => `They require: ${text}`),
  ];
}

function currentPlan({ epic, members }: Planning): string | false {
  if (!epic) return false;
  const keyOf = (id: number): string | number => members.find(({ task }) => task?.id === id)?.key ?? id;
  const present = members.flatMap(({ key, task }) => (task ? { key, task } : []));
  const tasks = present.map(({ key, task: { title, body, acceptance, dependsOn, labels, assignee } }) => ({
    ...{ key, title, body, labels, assignee },
    acceptance: acceptance.map(({ text, check }) => (check ? { text, check } : text)),
    dependsOn: dependsOn.map(keyOf),
  }));
  return joined(
    '# The plan as it stands',
    "This has the person's edits. Hand in the whole plan again, and change only what they asked for. Keep their edits, and each task's key. A task that you leave out is removed.",
    JSON.stringify({ epic: { name: epic.name, plan: epic.body }, tasks }),
    listed(
      'They dropped these tasks. Leave them out, unless they ask for one back, which then needs a new key:',
      members.flatMap(({ key, task }) => (task ? [] : key)),
    ),
    listed(
      'These are released already, and can no longer be changed:',
      present.flatMap(({ key, task }) => (isProposed(task) ? [] : key)),
    ),
    listed(
      'Their comments on tasks:',
      present.flatMap(({ key, task }) => commentsOf(task).map(({ reason }) => `${key}: ${reason}`)),
    ),
  );
}

export function plannerPrompt(planning: Planning): string {
  const { task, check } = planning;
  return `${joined(
    INSTRUCTIONS,
    `# The goal\n\n${task.title.replace(/^Plan: /, '')}`,
    task.body.trim() !== task.title.replace(/^Plan: /, '') && task.body.trim(),
    "# The project's check",
    check ?? "None is set, so a task's own commands are all that runs before it lands.",
    listed('# Open tasks', otherTasks(planning)),
    listed('# What the person has said', personsWords(task, 0)),
    currentPlan(planning),
  )}\n`;
}

/** The next message of a conversation that is resumed. */
export function plannerNews(planning: Planning, historyLength: number): string {
  return joined(
    listed('The person has replied.', personsWords(planning.task, historyLength)),
    currentPlan(planning),
    'Go on, and end with your result as one JSON object and nothing else.',
  );
}
