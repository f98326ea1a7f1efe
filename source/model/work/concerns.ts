// What is doubtful about work even if its check passes. `operations/concerns/` finds it in the diff.

export const CONCERN_KINDS = ['tests', 'check', 'instructions', 'secret', 'junk', 'empty'] as const;
export type ConcernKind = (typeof CONCERN_KINDS)[number];

/** `line` counts in the file as the work leaves it. `text` is a sentence, and never repeats a secret. */
export type Concern = { kind: ConcernKind; path: string | null; line: number | null; text: string };

export function describeConcern({ kind, path, line, text }: Concern): string {
  return `${kind}: ${path === null ? '' : `${path}${line === null ? '' : `:${line}`}: `}${text}`;
}
