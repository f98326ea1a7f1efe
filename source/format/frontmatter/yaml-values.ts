// YAML to values. Every scalar stays the text that was typed, so `007` and `no` survive; each field reads its own.
import {
  constructFromEvents,
  defineScalarTag,
  type Event,
  FAILSAFE_SCHEMA,
  load,
  mergeTag,
  nullCoreTag,
  parseEvents,
  YAMLException,
} from 'js-yaml';
import { LIMITS } from '../../model/limits.ts';
import { FileFault } from './fault.ts';
import { explainYamlError, TOO_DEEP } from './yaml-errors.ts';

const typedScalars = ['int', 'float', 'bool', 'timestamp', 'binary'].map((name) =>
  defineScalarTag(`tag:yaml.org,2002:${name}`, { resolve: (source) => source, identify: () => false }),
);
const SCHEMA = FAILSAFE_SCHEMA.withTags(nullCoreTag, mergeTag, typedScalars);

/** Aliases can multiply a small file beyond any memory, or lead in a circle. */
function refuseExplosion(root: unknown, line: number): void {
  let budget = 2 * LIMITS.fileBytes;
  const visit = (value: unknown, depth: number): void => {
    budget -= typeof value === 'string' ? value.length + 1 : 1;
    if (budget < 0) throw new FileFault("The frontmatter's aliases expand to more than 4 MiB. Remove some.", line);
    if (typeof value !== 'object' || value === null) return;
    if (depth > LIMITS.frontmatterDepth) throw new FileFault(TOO_DEEP, line);
    for (const child of Object.values(value)) visit(child, depth + 1);
  };
  visit(root, 1);
}

/** `firstLine` is the number, in its file, of the source's first line. */
export function parseYaml(source: string, firstLine = 1): { value: unknown; events: Event[] } {
  try {
    // The parser also counts scalars and keys as levels, so the exact limit is checked on the values.
    const events = parseEvents(source, { maxDepth: LIMITS.frontmatterDepth * 2 });
    const documents = constructFromEvents(events, { source, schema: SCHEMA, maxAliases: LIMITS.frontmatterAliases });
    if (documents.length > 1)
      throw new FileFault('A --- line in the frontmatter has more on it. Remove that.', firstLine);
    refuseExplosion(documents[0], firstLine);
    return { value: documents[0] ?? null, events };
  } catch (error) {
    throw error instanceof YAMLException ? explainYamlError(error, source, firstLine) : error;
  }
}

export const indented = (lines: string): string => lines.replace(/\n(?=[^\r\n])/g, '\n  ');

/** What those anchors stand for, in a source that `parseYaml` has accepted. */
export function anchoredValues(source: string, names: string[]): unknown[] {
  if (names.length === 0) return [];
  const list = `-\n  ${indented(source)}${names.map((name) => `- *${name}\n`).join('')}`;
  return [load(list, { schema: SCHEMA })].flat().slice(1);
}
