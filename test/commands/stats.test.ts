import { expect, test } from 'vitest';
import { statsText } from '../../source/commands/exchange/reports.ts';
import { boardStats } from '../../source/model/reports/board-reports.ts';
import { readBoard } from '../../source/store/reading/read-board.ts';
import { boardProject } from '../helpers/project.ts';

const DAY = 86_400;
const march = (day, time = '00:00:00') => `2026-03-${String(day).padStart(2, '0')}T${time}Z`;

function busyProject() {
  const project = boardProject();
  const done = (id, startedAt, taskStatusChangedAt, more) =>
    project.writeTask(id, { taskStatus: 'done', createdAt: march(1), startedAt, taskStatusChangedAt, ...more });
  done(1, march(7, '23:59:59'), march(8, '23:59:59'));
  done(2, march(6), march(9), { archivedAt: march(10) });
  done(3, null, march(10));
  done(4, null, null);
  done(5, march(1), march(10), { onboardingSample: { runId: 'r', ordinal: 1 } });
  project.writeTask(6, { isDraft: true, dependsOn: [7] });
  project.writeTask(7, {
    agentStatus: 'pending',
    pendingRequest: { question: 'Why?', choices: [], askedAt: march(9) },
    requestAnswers: [{ askedAt: march(2), at: march(2, '00:10:00') }, { at: march(3) }],
  });
  return project;
}

test('weeks begin on Monday, and a task without the times is left out of a figure', async () => {
  const stats = boardStats(await readBoard(busyProject().root), [], march(11), 3);
  expect(stats).toMatchObject({
    cycleTime: { count: 2, medianSeconds: 2 * DAY, p90Seconds: 3 * DAY },
    leadTime: { count: 3, medianSeconds: 8 * DAY, p90Seconds: 9 * DAY },
    oldestQuestionSeconds: 2 * DAY,
  });
  expect(await statsText(stats, [])).toBe(`Tasks
2 todo · 0 doing · 3 done · 1 archived
1 draft · 1 blocked · 1 to answer (the oldest for 2d)

Finished per week
2026-02-23  0
2026-03-02  1  ████
2026-03-09  2  ████████

Times                       median  90% within  over
Cycle time, Doing to Done   2d      3d          2 tasks
Lead time, created to Done  8d      9d          3 tasks
Wait for an answer          -       -           0 answers`);
});

test('the command gives the waits for answers, and as many weeks as asked for', async () => {
  const project = busyProject();
  expect(await project.json('stats', '--weeks', 5)).toMatchObject({
    answerWait: { count: 1, medianSeconds: 600, p90Seconds: 600 },
    finishedPerWeek: { length: 5 },
  });
  expect(await project.error('stats', '--weeks', 0)).toMatchObject({ code: 'invalid_argument' });
});

test('an empty board has figures too', async () => {
  expect(await boardProject().text('stats')).toContain('0 todo · 0 doing · 0 done');
});
