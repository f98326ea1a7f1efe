import { safeLine } from '../../model/text.ts';

/** Goes through `console`, which outlives a closed stderr: a runner must still be able to release its claims. */
export function tell(message: string): void {
  console.error('agboard: %s', safeLine(message));
}

export function warn(message: string): void {
  tell(`warning: ${message}`);
}
