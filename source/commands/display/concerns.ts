import { type Concern, describeConcern } from '../../model/work/concerns.ts';
import { safeLine } from '../../text/escape.ts';
import { paint } from './style.ts';

export function concernLines(concerns: Concern[]): string[] {
  return concerns.map((concern) => paint('yellow', `! ${safeLine(describeConcern(concern))}`));
}
