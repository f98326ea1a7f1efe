/** `YYYY-MM-DDTHH:MM:SSZ`. Such times sort as text. */
export function formatTime(date: Date = new Date()): string {
  return `${date.toISOString().slice(0, 19)}Z`;
}

/** `YYYY-MM-DD HH:MM` on this machine's clock, for people to read. */
export function localTime(time: string): string {
  const date = new Date(time);
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toJSON()?.slice(0, -':00.000Z'.length).replace('T', ' ') ?? time;
}

export function localDay(time: string): string {
  return localTime(time).split(' ')[0] ?? time;
}

const TIME =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? *(?:Z|UTC|([+-])(\d\d?):?(\d\d)?)?)?$/i;
const PLAINLY_VALID = /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])T([01]\d|2[0-3]):[0-5]\d:[0-5]\dZ$/;

/** Reads a time as people type it: with an offset, a fraction or a space, or a day alone. No zone means UTC. */
export function parseTime(text: string): string | undefined {
  if (PLAINLY_VALID.test(text)) return text;
  const match = TIME.exec(text.trim());
  if (!match) return undefined;
  const [, year, month, day, hour = '0', minute = '00', second = '00', sign, offsetHours = '', offsetMinutes = '00'] =
    match;
  const local = `${year}-${month}-${day}T${hour.padStart(2, '0')}:${minute}:${second}`;
  // `Date` rolls 30 February over into March.
  if (!new Date(`${local}Z`).toJSON()?.startsWith(local)) return undefined;
  const zone = sign ? `${sign}${offsetHours.padStart(2, '0')}:${offsetMinutes}` : 'Z';
  const date = new Date(local + zone);
  return /^\d{4}-/.test(date.toJSON()) ? formatTime(date) : undefined;
}

const SPAN = /^(\d+(?:\.\d+)?) *(s|sec|second|m|min|minute|h|hr|hour|d|day|w|week)s?(?: ago)?$/i;
const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

/** A span back from now, such as `8h`, or a time. Without a zone that is on this machine's clock, as people mean it. */
export function parseSince(typed: string): string | undefined {
  const text = typed.normalize('NFKC').trim();
  const [, count, unit = ''] = SPAN.exec(text) ?? [];
  const seconds = Number(count) * (UNIT_SECONDS[unit.charAt(0).toLowerCase()] ?? 0);
  if (count) return formatTime(new Date(Math.max(0, Date.now() - seconds * 1000)));
  const time = parseTime(text);
  const hasZone = /:\d\d.*(z|utc|[+-][\d:]+)$/i.test(text);
  return time && !hasZone ? formatTime(new Date(time.slice(0, -1))) : time;
}

/** A span in its largest unit, such as `4m` or `3d`. */
export function formatSpan(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return `${Math.max(0, Math.floor(milliseconds / 1000))}s`;
  if (minutes < 60) return `${minutes}m`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / (24 * 60))}d`;
}

/** Orders texts, and so times, by code unit: the same on every machine. Null comes first. */
export function compareText(left: string | null, right: string | null): number {
  if (left === right) return 0;
  return (left ?? '') < (right ?? '') ? -1 : 1;
}
