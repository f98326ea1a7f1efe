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

// The parser says what it expected. People need to hear what they typed, and what to type instead.

const TOO_DEEP = `The frontmatter is nested more than ${LIMITS.frontmatterDepth} levels deep. Flatten it.`;

const BY_REASON: Array<[RegExp, string]> = [
  [/maxDepth/, TOO_DEEP],
  [/maxAliases/, `The frontmatter has more than ${LIMITS.frontmatterAliases} aliases. Write the values out.`],
  [/tab char/, 'The line is indented with a tab. Use spaces.'],
  [/unknown.*tag/, 'The value has a YAML tag (!…) that is not supported. Remove it, or put the value in quotes.'],
  [/non-printable|null byte/, 'The line holds a control character, such as a colour code. Remove it.'],
];

const BY_LINE: Array<[RegExp, string]> = [
  [/^[ -]*\t/, 'The line is indented with a tab. Use spaces.'],
  [/^[ -]*([\w-]+:)?[^\S \t\r]/, 'The line has a no-break or wide space where YAML needs a plain one. Type it again.'],
  [/^[ -]*[a-z]+:[^\s/]/i, 'The colon has no space after it. Add one.'],
  [/^ *- +\[[ xX]?\] /, 'YAML takes [ ] for a list. Remove it, and tick a condition with `done: true`.'],
  [/^[ -]*\w[\w-]*: +\[[^\]]*#\d/, 'YAML takes # for the start of a comment. Write the IDs without it, as [12, 14].'],
  [
    /^[ -]*\w[\w-]*: +[^"'\s[{].*:(\s|$)/,
    'The value holds ": ", which YAML takes for another key. Put the value in quotes.',
  ],
  [
    /^ *(- +)?(\w[\w-]*: +|- +)([@`%*]|- |\[[^\]]*\] *[^\s#,]|"[^"]*" *[^\s#,])/,
    'The value starts with a mark that has a meaning in YAML. Put the whole value in quotes.',
  ],
];

const lookUp = (table: Array<[RegExp, string]>, text: string): string | undefined =>
  table.find(([pattern]) => pattern.test(text))?.[1];

/** `firstLine` is the number, in its file, of the source's first line. */
function explainYamlError({ reason, mark }: YAMLException, source: string, firstLine: number): FileFault {
  const lines = source.split('\n');
  const lineAt = (index: number): string => (lines[index] ?? '').slice(0, 1000);
  const fault = (index: number, message: string): FileFault =>
    new FileFault(message, firstLine + index, /^([\w-]+):/.exec(lineAt(index))?.[1] ?? null);
  const at = Math.min(mark?.line ?? 0, Math.max(0, lines.length - 2));
  if (/duplicated/.test(reason)) {
    return fault(at, `The key ${/\w[\w-]*/.exec(lineAt(at))?.[0]} is repeated. Keep one of the two.`);
  }
  const known = lookUp(BY_REASON, reason);
  if (known) return fault(at, known);
  // The parser often stumbles only on the line after the mistake.
  for (const index of [at, at - 1]) {
    const cause = lookUp(BY_LINE, lineAt(index));
    if (cause) return fault(index, cause);
  }
  return fault(
    at,
    `The YAML is not valid (${reason}). Check the indentation, and put text with punctuation in quotes.`,
  );
}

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
