// What a planner hands in: a plan, or a question.
import * as z from 'zod/mini';
import { BoardError } from '../errors.ts';
import { inMebibytes, LIMITS } from '../limits.ts';
import { type BatchItem, readBatch } from '../requests/batch.ts';
import { epicNameInput, requestInput, validate } from '../requests/inputs.ts';
import type { Question } from '../task.ts';

export type EpicText = { name: string; plan: string };
export type Proposed = { epic: EpicText; items: BatchItem[] };
export type PlannerResult = Proposed | { question: Question };

const TASKS = `must be a list of 1 to ${LIMITS.planTasks} tasks`;

const planInput = z.object(
  {
    epic: z.object({ name: epicNameInput, plan: z.nullish(z.string('must be text')) }, 'must be {name, plan}'),
    tasks: z.array(z.unknown(), TASKS).check(z.minLength(1, TASKS), z.maxLength(LIMITS.planTasks, TASKS)),
  },
  'must be an object with epic and tasks, or with question',
);

export function readPlannerResult(result: unknown): PlannerResult {
  if (Buffer.byteLength(JSON.stringify(result ?? null)) > LIMITS.planBytes)
    throw new BoardError('invalid_value', `The result is over ${inMebibytes(LIMITS.planBytes)}.`, 'Shorten it.');
  const { question: asked, tasks: listed } = Object(result);
  if (asked && listed?.length)
    throw new BoardError('invalid_value', 'The result has both a question and tasks.', 'Give one of them.');
  if (asked) {
    const { question, choices, recommendedChoiceId } = validate(requestInput, asked, 'question');
    return { question: { question, choices, ...(recommendedChoiceId && { recommendedChoiceId }) } };
  }
  const { epic, tasks } = validate(planInput, result, 'result');
  return { epic: { name: epic.name, plan: epic.plan ?? '' }, items: readBatch(tasks) };
}
