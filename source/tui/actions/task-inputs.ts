// A task as the fields of a form, and back.

import type { Board } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import type { NewTask } from '../../model/requests/inputs.ts';
import { parseTaskId } from '../../model/requests/spelling.ts';
import { isOpen } from '../../model/summary.ts';
import type { Task } from '../../model/task.ts';
import { onOneLine } from '../../text/escape.ts';
import { choiceInput, type FormInput, type FormValues, type Option, textInput } from '../dialogs/state.ts';
import { isPersonal } from '../state/lists.ts';
import type { State } from '../state/state.ts';

const SUGGESTIONS = 4;
const YES_OR_NO = (no: string, yes: string): Option[] => [
  { value: '', label: no },
  { value: 'yes', label: yes },
];

export const ASSIGNEES: Option[] = [
  { value: 'ai', label: 'An agent' },
  { value: 'human', label: 'Me' },
];

export function epicOptions(board: Board): Option[] {
  return [
    { value: '', label: 'None' },
    ...[...board.epics.values()].map(({ id, name }) => ({ value: id, label: name })),
  ];
}

export const splitLabels = (text: string): string[] => text.split(/[,、，]/).flatMap((label) => label.trim() || []);
const splitIds = (text: string): string[] => text.normalize('NFKC').match(/[^\s,、#]+/g) ?? [];

/** The tasks that are named so far, then the newest open ones, so that nobody has to remember an ID. */
function dependencyHints(board: Board, task: Task, text: string): string[] {
  const named = splitIds(text).map(Number);
  const others = [...board.tasks.values()]
    .filter((each) => isOpen(each) && each.id !== task.id && !named.includes(each.id))
    .sort((a, b) => Number(b.epicId === task.epicId) - Number(a.epicId === task.epicId) || b.id - a.id);
  return [
    ...named
      .filter(Number.isInteger)
      .map((id) => (board.tasks.has(id) ? `✓ ${id} ${board.tasks.get(id)?.title}` : `✗ ${id} doesn’t exist`)),
    ...others.slice(0, SUGGESTIONS).map(({ id, title }) => `  ${id} ${title}`),
  ].slice(0, Math.max(SUGGESTIONS, named.length));
}

/** Each input is named after its key in `NewTask`. */
export function taskInputs(board: Board, task: Task): FormInput[] {
  const conditions = task.acceptance.map(({ text }) => onOneLine(text));
  return [
    textInput('line', 'title', 'Title', task.title, 'What needs doing?'),
    textInput('list', 'acceptance', 'Conditions', conditions.join('\n'), 'Done when… (one a line)'),
    {
      ...textInput('line', 'dependsOn', 'Depends on', task.dependsOn.join(', '), 'Task numbers'),
      hint: (text) => dependencyHints(board, task, text),
    },
    choiceInput('epicId', 'Epic', epicOptions(board), task.epicId ?? ''),
    choiceInput('assignee', 'For', ASSIGNEES, task.assignee),
    choiceInput('isDraft', 'Draft', YES_OR_NO('No', 'Yes, keep agents off'), task.isDraft ? 'yes' : ''),
    choiceInput('review', 'Sign-off', YES_OR_NO('Not required', 'Required'), task.review ? 'yes' : ''),
    textInput('line', 'labels', 'Labels', task.labels.join(', '), 'With commas between'),
    textInput('text', 'body', 'Description', task.body, 'Markdown'),
  ];
}

const FOR_AGENTS = ['assignee', 'isDraft', 'review'];

/** On a person's own board, a new task asks for the least, and an edit for all but what only matters to agents. */
export function shortened(inputs: FormInput[], state: State, task?: Task): FormInput[] {
  if (!isPersonal(state) || task?.isDraft || task?.review) return inputs;
  const hidden = [
    ...FOR_AGENTS,
    ...(task ? [] : ['dependsOn', 'labels']),
    ...(state.board.epics.size > 0 ? [] : ['epicId']),
  ];
  return inputs.map((input) => ({ ...input, isHidden: hidden.includes(input.name) }));
}

/** A task that is saved half-written may be in an agent's hands a moment later. */
export function takingRemark({ board, team }: State, value: FormValues): string {
  const teams = team.runners.filter(({ isPaused, onlyTaskId }) => !isPaused && !onlyTaskId);
  if (teams.length === 0 || value('assignee') !== 'ai' || value('isDraft')) return '';
  const hasRoom = teams.some(({ agents, jobs }) => agents.length < (jobs ?? 1)) && team.redTargets.length === 0;
  const isWaiting = splitIds(value('dependsOn')).some((id) => board.open.has(Number(id)));
  return `An agent will take this task ${hasRoom && !isWaiting ? 'at once' : 'as soon as it can'}, unless it is a draft.`;
}

function parseDependency(text: string): number {
  const id = parseTaskId(text);
  if (id) return id;
  throw new BoardError('invalid_value', `"${text}" is not a task number.`, 'Depends on takes numbers, such as 12, 14.');
}

/** A pasted Markdown list brings its bullets and boxes along. A condition that began that way already keeps them. */
function readConditions(text: string, known: Task['acceptance']): string[] {
  const opening = (line: string): string => line.trim().split(/\s+/, 2).join(' ');
  const openings = new Set(known.map((condition) => opening(condition.text)));
  const lines = text
    .split('\n')
    .map((line) => (openings.has(opening(line)) ? line : line.replace(/^\s*[-*•] (\[[ x]\] )?/i, '')));
  return lines.flatMap((line) => line.trim() || []);
}

/** A label that has a comma in it stays one label. */
function readLabels(text: string, known: string[]): string[] {
  const whole = known.find((label) => splitLabels(label).length > 1 && text.includes(label));
  if (!whole) return splitLabels(text);
  const at = text.indexOf(whole);
  return [...readLabels(text.slice(0, at), known), whole, ...readLabels(text.slice(at + whole.length), known)];
}

/** `opened` is the task that the form was filled from. */
export function readTaskInputs(value: FormValues, opened?: Task): Required<Omit<NewTask, 'owner'>> {
  return {
    title: value('title'),
    acceptance: readConditions(value('acceptance'), opened?.acceptance ?? []),
    dependsOn: splitIds(value('dependsOn')).map(parseDependency),
    epicId: value('epicId') || null,
    assignee: value('assignee') === 'human' ? 'human' : 'ai',
    isDraft: value('isDraft') !== '',
    review: value('review') !== '',
    labels: readLabels(value('labels'), opened?.labels ?? []),
    body: value('body'),
  };
}
