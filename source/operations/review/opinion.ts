// The result that a reviewer must give.
import path from 'node:path';
import * as z from 'zod/mini';
import { BoardError } from '../../model/errors.ts';
import { validate } from '../../model/requests/inputs.ts';
import { type Opinion, SEVERITIES } from '../../model/work/verdict.ts';
import { shorten } from '../../text/length.ts';
import { withoutSecrets } from '../concerns/secrets.ts';

const TEXT_LENGTH = 1000;
const MOST_FINDINGS = 30;

const text = z.string('must be text');
const listOf = <Shape extends z.core.$ZodLooseShape>(shape: Shape) =>
  z.array(z.object(shape, 'must be an object'), 'must be a list');

const OPINION = z.object(
  {
    summary: text,
    conditions: listOf({ id: text, met: z.boolean('must be true or false'), why: z.nullish(text) }),
    findings: listOf({
      severity: z.enum(SEVERITIES, 'must be "blocking" or "minor"'),
      path: z.nullish(text),
      line: z.nullish(z.int('must be a whole number or null')),
      text: text.check(z.regex(/\S/, 'must not be empty')),
    }),
  },
  'must be an object with summary, conditions and findings',
);

/** For a client that can hold its model to a schema. Providers want every key required, and refuse most constraints. */
export const OPINION_SCHEMA = z.toJSONSchema(OPINION, {
  target: 'draft-7',
  override({ jsonSchema }) {
    if (jsonSchema.properties) jsonSchema.required = Object.keys(jsonSchema.properties);
    for (const constraint of ['minimum', 'maximum', 'pattern']) delete jsonSchema[constraint];
  },
});

/** A condition that goes unjudged must not pass for met. What is kept goes on the board, so it names no secret, nor the copy at `top`. */
export function readOpinion(result: unknown, conditionIds: string[], top: string): Opinion {
  const { summary, conditions, findings } = validate(OPINION, result, 'result');
  const clean = (said: string): string =>
    shorten(withoutSecrets(said.replaceAll(top + path.sep, '').replaceAll(top, '.')).trim(), TEXT_LENGTH);
  const judged = conditions.map(({ id, met, why }) => ({ id: clean(id).toUpperCase(), met, why: clean(why ?? '') }));
  const missing = conditionIds.filter((id) => !judged.some((each) => each.id === id));
  const unknown = judged.find(({ id, met }) => !met && !conditionIds.includes(id));
  const refusal = (fault: string): BoardError =>
    new BoardError('invalid_value', fault, 'Judge each of the conditions.');
  if (unknown) throw refusal(`The task has no condition ${unknown.id}.`);
  if (missing.length > 0) throw refusal(`The result does not judge ${missing.join(', ')}.`);
  return {
    summary: clean(summary),
    conditions: conditionIds.flatMap(
      (id) => judged.find((each) => each.id === id && !each.met) ?? judged.find((each) => each.id === id) ?? [],
    ),
    findings: SEVERITIES.flatMap((severity) => findings.filter((each) => each.severity === severity))
      .slice(0, MOST_FINDINGS)
      .map(({ severity, path: file, line, text: said }) => ({
        severity,
        path: file?.trim() ? path.posix.normalize(clean(file)) : null,
        line: file?.trim() && line && line > 0 ? line : null,
        text: clean(said),
      })),
  };
}
