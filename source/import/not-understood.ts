// What the user is told about a file that is no list of tasks, or only in small part.
import { BoardError } from '../model/errors.ts';
import type { Warning } from './warnings.ts';

const ADVICE = 'An agent can make tasks of any document: `agboard plan --from FILE`.';

/** `lookedFor` says what would have counted as a task. */
export function notUnderstood(code: BoardError['code'], message: string, lookedFor: string): BoardError {
  return new BoardError(code, message, `${lookedFor} ${ADVICE}`);
}

export function mostlyProse(file: string): Warning {
  const text = 'It seems to be mostly prose, and only its checkboxes became tasks, so work may be missing.';
  return { kind: 'other', text: `${file}: ${text} ${ADVICE}` };
}
