import type { Counts, EpicView } from '../../model/views.ts';
import { safeLine } from '../../text/escape.ts';
import { paint } from './style.ts';

export function countsText({ todo, doing, done, archived }: Counts): string {
  return `${todo} todo · ${doing} doing · ${done} done${archived ? ` · ${archived} archived` : ''}`;
}

export function epicLine({ id, name, counts }: EpicView): string {
  return `${paint('bold', id)}${name === id ? '' : ` ${safeLine(name)}`}  [${countsText(counts)}]`;
}
