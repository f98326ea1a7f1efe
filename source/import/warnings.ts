import { BoardError } from '../model/errors.ts';

/** What a count of each kind of warning stands for, where they are shown in groups. */
export const WARNING_KINDS = {
  skipped: 'skipped',
  other: 'left in the source',
  value: 'with a value that could not be read',
  reference: 'with a reference that could not be kept',
  duplicate: 'with an ID that is used twice',
  status: 'with a doubtful status',
  conflict: 'with conflict markers',
} as const;

export type Warning = { kind: keyof typeof WARNING_KINDS; text: string };

/** Puts the file or line in front of the warning's text. */
export function warningAt(place: string, { kind, text }: Warning): Warning {
  return { kind, text: `${place}: ${text}` };
}

export function skippedAt(place: string, why: string): Warning {
  return { kind: 'skipped', text: `${place}: Skipped. ${why}` };
}

export function notATask(place: string): Warning {
  return { kind: 'other', text: `${place}: Not imported, as it is no task. It stays where it is.` };
}

// What the user is told about a file that is no list of tasks, or only in small part.

const ADVICE = 'An agent can make tasks of any document: `agboard plan --from FILE`.';

/** `lookedFor` says what would have counted as a task. */
export function notUnderstood(code: BoardError['code'], message: string, lookedFor: string): BoardError {
  return new BoardError(code, message, `${lookedFor} ${ADVICE}`);
}

export function mostlyProse(file: string): Warning {
  const text = 'It seems to be mostly prose, and only its checkboxes became tasks, so work may be missing.';
  return { kind: 'other', text: `${file}: ${text} ${ADVICE}` };
}
