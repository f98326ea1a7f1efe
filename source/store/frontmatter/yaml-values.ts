// YAML to values. Every scalar stays the text that was typed, so `007` and `no` survive; each field reads its own.
import {
  constructFromEvents,
  defineScalarTag,
  type Event,
  FAILSAFE_SCHEMA,
  mergeTag,
  nullCoreTag,
  parseEvents,
  YAMLException,
} from 'js-yaml';
import { LIMITS } from '../../model/limits.ts';
import { FileFault } from './fault.ts';

const typedScalars = ['int', 'float', 'bool', 'timestamp', 'binary'].map((name) =>
  defineScalarTag(`tag:yaml.org,2002:${name}`, { resolve: (source) => source, identify: () => false }),
);
const SCHEMA = FAILSAFE_SCHEMA.withTags(nullCoreTag, mergeTag, typedScalars);

const TOO_DEEP = `The frontmatter is nested more than ${LIMITS.frontmatterDepth} levels deep. Flatten it.`;

function explain({ reason }: YAMLException, line: string): string {
  if (/maxDepth/.test(reason)) return TOO_DEEP;
  if (/maxAliases/.test(reason)) {
    return `The frontmatter has more than ${LIMITS.frontmatterAliases} aliases. Write the values out.`;
  }
  if (/duplicated/.test(reason))
    return `The key ${/[\w-]+/.exec(line.replace(/^[\s-]+/, ''))?.[0]} is repeated. Keep one of the two.`;
  if (/^[ -]*\t/.test(line) || /tab char/.test(reason)) return 'The line is indented with a tab. Use spaces.';
  if (/unknown.*tag/.test(reason))
    return 'The value has a YAML tag (!…) that is not supported. Remove it, or put the value in quotes.';
  if (/^[\s-]*[\w-]+: +[^"'\s].*:(\s|$)/.test(line))
    return 'The value holds ": ", which YAML takes for another key. Put the value in quotes.';
  return `The YAML is not valid (${reason}). Check the indentation, and put text with punctuation in quotes.`;
}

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
    if (!(error instanceof YAMLException)) throw error;
    const lines = source.split('\n');
    const index = Math.min(error.mark?.line ?? 0, Math.max(0, lines.length - 2));
    const line = (lines[index] ?? '').slice(0, 1000);
    throw new FileFault(explain(error, line), firstLine + index, /^([\w-]+):/.exec(line)?.[1] ?? null);
  }
}
