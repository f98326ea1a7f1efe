import { parseTime } from '../../../model/time.ts';

/** Reads a date in Backlog.md's own spelling, or else with its parts in the order of `dateFormat`, such as `dd/mm/yyyy`. */
export function dateParser(dateFormat = ''): (text: string) => string | undefined {
  const order = (dateFormat.toLowerCase().match(/y+|m+|d+/g) ?? []).slice(0, 3).map((token) => token[0]);
  return (text) => {
    const [, ...parts] = /^(\d+)[-./ ](\d+)[-./ ](\d+)(.*)$/.exec(text.trim()) ?? [];
    const [year, month, day] = ['y', 'm', 'd'].map((token) => parts[order.indexOf(token)]?.padStart(2, '0'));
    return parseTime(text) ?? parseTime(`${year?.padStart(4, '20')}-${month}-${day}${parts[3]}`);
  };
}
