/** `YYYY-MM-DDTHH:MM:SSZ`. Such times sort as text. */
export function formatTime(date: Date = new Date()): string {
  return `${date.toISOString().slice(0, 19)}Z`;
}

const TIME =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? *(?:Z|UTC|([+-])(\d\d?):?(\d\d)?)?)?$/i;
const PLAINLY_VALID = /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])T([01]\d|2[0-3]):[0-5]\d:[0-5]\dZ$/;
const DAYS_IN_MONTH = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** Reads a time as people type it: with an offset, a fraction or a space, or a day alone. No zone means UTC. */
export function parseTime(text: string): string | undefined {
  if (PLAINLY_VALID.test(text)) return text;
  const match = TIME.exec(text.trim());
  if (!match) return undefined;
  const [, year, month, day, hour = '0', minute = '00', second = '00', sign, offsetHours, offsetMinutes = '0'] = match;
  const lastDay = month === '02' && Number(year) % 4 !== 0 ? 28 : (DAYS_IN_MONTH[Number(month) - 1] ?? 0);
  if (day === '00' || Number(day) > lastDay || Number(hour) > 23 || Number(minute) > 59 || Number(second) > 59) {
    return undefined;
  }
  const local = `${year}-${month}-${day}T${hour.padStart(2, '0')}:${minute}:${second}Z`;
  if (!sign) return local;
  const offset = (Number(offsetHours) * 60 + Number(offsetMinutes)) * (sign === '+' ? 60_000 : -60_000);
  return formatTime(new Date(Date.parse(local) - offset));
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
