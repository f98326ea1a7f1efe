import type { Board } from '../../../model/board.ts';
import { rememberLast } from '../../state/remember.ts';
import { type Line, muted, span, spread } from '../../text/line.ts';

const BLOCKS = ' ▁▂▃▄▅▆▇█';
const DAY = 86_400_000;

const midnight = (time: number): number => new Date(time).setHours(0, 0, 0, 0);

/** Tasks finished on each of the last days, by local time, today last. Archived ones count. */
export const finishedPerDay = rememberLast((board: Board, now: number, days: number): number[] => {
  const counts = Array.from({ length: days }, () => 0);
  const today = midnight(now);
  for (const { taskStatus, taskStatusChangedAt } of board.tasks.values()) {
    if (taskStatus !== 'done' || !taskStatusChangedAt) continue;
    const index = days - 1 - Math.round((today - midnight(Date.parse(taskStatusChangedAt))) / DAY);
    if (index in counts) counts[index] = (counts[index] ?? 0) + 1;
  }
  return counts;
});

/** Two cells a day, and a row of labels below. */
export function chartLines(counts: number[], height: number): Line[] {
  const highest = Math.max(1, ...counts);
  const rows = height - 1;
  const bars = Array.from({ length: rows }, (_, row): Line => {
    const floor = (rows - 1 - row) * 8;
    return counts.map((count) => {
      const eighths = Math.min(8, Math.max(0, Math.ceil((count / highest) * rows * 8) - floor));
      return count === 0 && floor === 0 ? span('· ', 'faint') : span(`${BLOCKS[eighths]} `, 'good');
    });
  });
  return [
    ...bars,
    spread([muted(`${counts.length - 1}d ago`)], [muted(`today ${counts.at(-1)}`)], counts.length * 2 - 1),
  ];
}
