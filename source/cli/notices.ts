import { safeLine } from '../text/escape.ts';

/** Not `print`, which exits when the reader has gone: a runner must still be able to release its claims. */
export function tell(message: string): void {
  console.error('agboard: %s', safeLine(message));
}

export function warn(message: string): void {
  tell(`warning: ${message}`);
}
