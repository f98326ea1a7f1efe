// What is doubtful about work even if its check passes. `operations/concerns/` finds it in the diff.
import { closingSummary, SUMMARY, type Task } from '../task.ts';

export const CONCERN_KINDS = ['tests', 'check', 'instructions', 'secret', 'junk', 'empty'] as const;
export type ConcernKind = (typeof CONCERN_KINDS)[number];

/** `line` counts in the file as the work leaves it. `text` is a sentence, and never repeats a secret. */
export type Concern = { kind: ConcernKind; path: string | null; line: number | null; text: string };

export function describeConcern({ kind, path, line, text }: Concern): string {
  return `${kind}: ${path === null ? '' : `${path}${line === null ? '' : `:${line}`}: `}${text}`;
}

/** A reviewer that passes work vouches for its changing nothing, and for no more. */
export function despiteVerdict(concerns: Concern[], verdict: { result: string } | null | undefined): Concern[] {
  return concerns.filter(({ kind }) => kind !== 'empty' || verdict?.result !== 'pass');
}

/** As in "2 concerns: tests, junk". */
export function namedConcerns(concerns: Concern[]): string {
  const kinds = [...new Set(concerns.map(({ kind }) => kind))].join(', ');
  return `${concerns.length === 1 ? 'a concern' : `${concerns.length} concerns`}: ${kinds}`;
}

export const CONCERN = 'concern';

/** The agent's notes from the try that followed the last concern, or else its summary. */
export function reasonForConcerns({ history }: Pick<Task, 'history'>): string {
  const raised = history.findLastIndex(({ kind }) => kind === CONCERN);
  const since = raised < 0 ? [] : history.slice(raised + 1);
  // Later tries are about something else.
  const submitted = since.findIndex(({ kind }) => kind === 'submit');
  const notes = since
    .slice(0, submitted < 0 ? undefined : submitted)
    .filter(({ kind, actor }) => !kind && actor === 'ai');
  const said = notes.length > 0 ? notes : since.filter(({ kind }) => kind === SUMMARY).slice(0, 1);
  // The closing summary is always shown beside the reason.
  const summary = closingSummary({ history })?.reason;
  return said.flatMap(({ reason }) => (reason === summary ? [] : reason)).join('\n');
}
