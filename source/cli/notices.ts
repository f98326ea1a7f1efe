import { safeLine } from '../text/escape.ts';

/** `print` would exit when the pipe closes. This goes on, so that a runner can still release its claims. */
export function tell(message: string): void {
  console.error('agboard: %s', safeLine(message));
}

export function warn(message: string): void {
  tell(`warning: ${message}`);
}
