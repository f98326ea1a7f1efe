// The parser says what it expected. People need to hear what they typed, and what to type instead.
import type { YAMLException } from 'js-yaml';
import { LIMITS } from '../../model/limits.ts';
import { FileFault } from './fault.ts';

export const TOO_DEEP = `The frontmatter is nested more than ${LIMITS.frontmatterDepth} levels deep. Flatten it.`;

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
export function explainYamlError({ reason, mark }: YAMLException, source: string, firstLine: number): FileFault {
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
