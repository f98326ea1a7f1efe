// Telling a usage limit or a lost login from other failures, and when a limit ends.
import * as z from 'zod/mini';
import { formatTime } from '../../model/time.ts';
import type { Outage } from '../driver.ts';
import { count, maybe, text } from '../driving/loose.ts';

const window = maybe(z.object({ usedPercent: count, resetsAt: count }));

export const rateLimits = z.object({ primary: window, secondary: window });
export const turnError = z.object({ message: text, codexErrorInfo: z.optional(z.unknown()) });

export type RateLimits = z.infer<typeof rateLimits>;

const LIMIT = /usageLimitExceeded|rateLimitExceeded|SpendLimitExceeded|"httpStatusCode":429/;
/** As in "try again at Dec 27th, 2026 12:27 AM", in local time. The day is left out if it is today. */
const NAMED_TIME = /try again at (?:(\w+ \d+)\w\w(, \d+) )?(\d+:\d\d) ?([AP]M)/i;

export function outageOf({ codexErrorInfo }: z.infer<typeof turnError>): Outage['cause'] | undefined {
  const info = JSON.stringify(codexErrorInfo ?? null);
  if (/unauthorized|"httpStatusCode":401/.test(info)) return 'login';
  if (info.includes('"httpStatusCode":402')) return 'billing';
  return LIMIT.test(info) ? 'limit' : undefined;
}

export function limitEnd(message: string, limits: RateLimits | undefined): string | null {
  const spent = [limits?.primary, limits?.secondary].map((each) =>
    each && each.usedPercent >= 100 ? each.resetsAt : 0,
  );
  const [, day, year, time, half] = NAMED_TIME.exec(message) ?? [];
  // The message drops the seconds, so the limit may last until the end of that minute.
  const named = Date.parse(`${day ? day + year : new Date().toDateString()} ${time}:59 ${half}`);
  const end = Math.max(...spent) * 1000 || named;
  return end ? formatTime(new Date(end)) : null;
}
