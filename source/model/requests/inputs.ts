// What a request may hold. Commands, the interactive board and MCP all pass through these schemas.
import * as z from 'zod/mini';
// Reaching it through `z.core` would keep all of zod, locales included, in the bundle.
import { toDotPath } from 'zod/v4/core';
import { isLongerThan } from '../../text/length.ts';
import { withCommas } from '../../text/numbers.ts';
import { BoardError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { AGENT_STATES, LANES, PARTIES } from '../task.ts';
import { parseColor, parseParty } from './spelling.ts';

const TEXT = 'must be text';
const LIST = 'must be a list';

function text(limit: number): z.ZodMiniString<string> {
  const error = `must be text of 1 to ${withCommas(limit)} characters`;
  return z.string(error).check(z.refine((value) => value.trim() !== '' && !isLongerThan(value, limit), error));
}

function line(limit: number): z.ZodMiniString<string> {
  return text(limit).check(
    z.trim(),
    z.refine((value) => !value.includes('\n'), 'must be one line'),
  );
}

const isDistinct = (values: unknown[]): boolean => new Set(values).size === values.length;

export const taskIdInput = z.int('must be a task ID').check(z.positive('must be a task ID'));
export const reasonInput = text(LIMITS.reason);
export const commandInput = text(LIMITS.command);
export const boardNameInput = line(LIMITS.boardName);
export const epicNameInput = line(LIMITS.title);
export const laneInput = z.enum(LANES, 'must be todo, doing or done');
export const agentStateInput = z.enum(AGENT_STATES, 'must be idle, running or pending');
const conditionsInput = z.array(text(LIMITS.reason), LIST);

const taskFields = {
  title: line(LIMITS.title),
  body: z.string(TEXT),
  assignee: z.enum(PARTIES, 'must be ai or human'),
  owner: z.nullable(
    line(LIMITS.agentName).check(
      z.refine((name) => !parseParty(name), "must be a person's name, since ai and human are values of the assignee"),
    ),
  ),
  epicId: z.nullable(z.string(TEXT)),
  isDraft: z.boolean('must be true or false'),
  review: z.boolean('must be true or false'),
};
const labels = z.array(line(LIMITS.label), LIST);
const taskIds = z.array(taskIdInput, LIST);

export const newTaskInput = z.extend(
  z.partial(z.object({ ...taskFields, acceptance: conditionsInput, labels, dependsOn: taskIds })),
  { title: taskFields.title },
);

export const taskEditInput = z.partial(
  z.object({
    ...taskFields,
    addLabels: labels,
    removeLabels: z.array(z.string(TEXT), LIST),
    addDependsOn: taskIds,
    removeDependsOn: taskIds,
  }),
);

const priorityInput = taskIds.check(z.refine(isDistinct, 'must name each task once'));

export const epicInput = z.partial(
  z.object({
    name: epicNameInput,
    color: z.string(TEXT).check(z.refine(parseColor, 'must look like #3B82F6')),
    body: z.string(TEXT),
    priority: priorityInput,
  }),
);

const CHOICE_ID = 'must be 1 to 64 letters, digits, _ or -';
const CHOICES = 'must be a list of 2 to 10 choices';
const TIMEOUT = 'must be null or a whole number from 1 to 86,400';

const choice = z.strictObject(
  { id: z.string(CHOICE_ID).check(z.regex(/^[\w-]{1,64}$/, CHOICE_ID)), label: text(LIMITS.choiceLabel) },
  'must be an object with id and label',
);

export const questionFields = {
  question: text(LIMITS.question),
  choices: z.array(choice, CHOICES).check(
    z.minLength(2, CHOICES),
    z.maxLength(10, CHOICES),
    z.refine((choices) => isDistinct(choices.map(({ id }) => id)), 'must each have an id of their own'),
  ),
  recommendedChoiceId: z.nullish(z.string('must be the id of a choice')),
};

const timeoutSeconds = z.int(TIMEOUT).check(z.gte(1, TIMEOUT), z.lte(LIMITS.timeoutSeconds, TIMEOUT));

export const requestInput = z
  .strictObject(
    {
      ...questionFields,
      wait: z.nullish(z.strictObject({ timeoutSeconds: z.nullish(timeoutSeconds) }, 'must be an object or null')),
    },
    'must be an object with question and choices',
  )
  .check(
    z.refine(
      ({ choices, recommendedChoiceId: id }) => typeof id !== 'string' || choices.some((each) => each.id === id),
      { path: ['recommendedChoiceId'], error: 'must be the id of a choice' },
    ),
  );

export const answerInput = z.partial(
  z.object({ choiceId: z.string(TEXT), text: reasonInput, requestId: z.string(TEXT) }),
);

export type NewTask = z.infer<typeof newTaskInput>;
export type TaskEdit = z.infer<typeof taskEditInput>;
export type EpicEdit = z.infer<typeof epicInput>;
export type AnswerInput = z.infer<typeof answerInput>;

/** One item of these lists, as a person calls it. */
const ITEM_NAMES = new Map<unknown, string>([
  ['labels', 'label'],
  ['addLabels', 'label'],
  ['acceptance', 'condition'],
]);

/** Checks `value`, which errors call `name`, and refuses it with its first fault. */
export function validate<T>(schema: z.ZodMiniType<T>, value: unknown, name: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const path = issue?.path ?? [];
  const field = (path.length > 1 && ITEM_NAMES.get(path[0])) || toDotPath(path);
  const fault = issue?.code === 'unrecognized_keys' ? `has the unknown key ${issue.keys.join(', ')}` : issue?.message;
  const subject = field ? `The ${name}'s ${field}` : `The ${name}`;
  throw new BoardError('invalid_value', `${subject} ${fault}.`, 'Correct it and try again. Nothing was changed.');
}

export function optionalReason(reason: string | undefined): string | undefined {
  return reason === undefined ? undefined : validate(reasonInput, reason, 'reason');
}
