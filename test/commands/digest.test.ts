import { expect, test } from 'vitest';
import { formatTime, parseSince } from '../../source/model/time.ts';
import { readBoard } from '../../source/operations/reading/lists.ts';
import { readAbsence } from '../../source/operations/team/digest.ts';
import { boardProject } from '../helpers/project.ts';

const hoursAgo = (hours) => formatTime(new Date(Date.now() - hours * 3_600_000));
const run = (hours, costUsd, seconds = 60) => ({
  ...{ at: hoursAgo(hours), by: `agent-${hours}`, client: 'claude', outcome: 'done', seconds },
  ...{ inputTokens: 1, outputTokens: 1, costUsd },
});
const done = (hours) => ({ taskStatus: 'done', taskStatusChangedAt: hoursAgo(hours) });
const landed = (hours) => ({ ...done(hours), landed: { commit: 'a1'.repeat(20), into: 'main', at: hoursAgo(hours) } });
const failure = (hours, reason) => ({ at: hoursAgo(hours), kind: 'failed-try', actor: 'ai', reason });

function nightOfWork() {
  const project = boardProject();
  const tried = { taskStatus: 'doing', startedAt: hoursAgo(40) };
  const choices = ['a', 'b'].map((id) => ({ id, label: id }));
  project.writeTask(1, { title: 'Landed', ...landed(2), runs: [run(20, 5), run(3, 0.25)] });
  project.writeTask(2, { title: 'Landed long ago', ...landed(30), runs: [run(31, 7)] });
  project.writeTask(3, { title: 'Finished', ...done(1), history: [failure(2, 'Mended since.')] });
  project.writeTask(4, {
    title: 'Failing \x1b[31m',
    ...tried,
    history: [failure(30, 'Old.'), failure(4, 'First.'), failure(3, 'Second.')],
    runs: [run(9, 0.5, 7200), run(3, null)],
  });
  project.writeTask(5, { title: 'Submitted', ...tried, review: true, submittedAt: hoursAgo(50) });
  project.writeTask(6, {
    title: 'Asking',
    ...tried,
    agentStatus: 'pending',
    pendingRequestId: 'r1',
    pendingRequest: { question: 'Which?', choices, askedAt: hoursAgo(1) },
  });
  return project;
}

test('the digest has what happened in the span, and all that waits', async () => {
  const project = nightOfWork();
  expect(await project.json('digest', '--since', '8h')).toEqual({
    since: expect.any(String),
    holdups: [],
    flaky: [],
    landed: [{ id: 1, title: 'Landed', at: expect.any(String), commit: 'a1'.repeat(20), into: 'main' }],
    finished: [expect.objectContaining({ id: 3 })],
    failed: [expect.objectContaining({ id: 4, tries: 2, reason: 'Second.' })],
    waiting: [
      expect.objectContaining({ id: 6, kind: 'question', text: 'Which?' }),
      expect.objectContaining({ id: 5, kind: 'review' }),
    ],
    costUsd: 0.75,
  });
  const { stdout } = await project.run(['digest']);
  expect(stdout).toMatch(/\$5\.75.*Stuck.*Asks: Which\?.*Failed 2 times: Second.*Landed.*a1a1a1a on main/s);
  expect(stdout).not.toContain('\x1b');
  expect((await project.run(['digest', '--since', '8'])).stderr).toContain('30m, 8h');
});

test('work follows what it depends on, and a silent agent and an unapproved command hold things up', async () => {
  const project = boardProject();
  const handedIn = (hours, branch) => ({ taskStatus: 'doing', submittedAt: hoursAgo(hours), branch });
  project.writeTask(1, { title: 'Redone', ...handedIn(1, 'agboard/1') });
  project.writeTask(2, { title: 'On top', ...handedIn(5, 'agboard/2'), dependsOn: [1] });
  const claim = { at: hoursAgo(9), kind: 'claim', actor: 'ai', reason: 'Claimed.' };
  project.writeTask(3, { title: 'Quiet', taskStatus: 'doing', agentStatus: 'running', history: [claim] });
  project.writeTask(4, { title: 'Checked', acceptance: [{ id: 'AC-1', text: 'Works', done: false, check: 'make' }] });
  const { waiting, holdups } = await project.json('digest');
  expect(waiting.map(({ id, work }) => [id, work.after])).toEqual([
    [1, []],
    [2, [1]],
  ]);
  expect(holdups).toEqual([
    { id: 4, title: 'Checked', text: 'Waits until you approve a check of task 4.' },
    { id: 3, title: 'Quiet', text: 'Its agent has gone silent.' },
  ]);
});

test('an absence is told only if agents worked in it', async () => {
  const project = boardProject();
  const finish = (actor) => ({ ...done(1), history: [{ at: hoursAgo(1), kind: 'finish', actor, reason: 'Done.' }] });
  project.writeTask(1, finish('human'));
  expect(await readAbsence(await readBoard(project.root), hoursAgo(2))).toBeUndefined();
  project.writeTask(2, finish('ai'));
  expect(await readAbsence(await readBoard(project.root), hoursAgo(2))).toMatchObject({
    finished: [{}, {}],
    costUsd: null,
  });
});

test('a start is a span or a time, as people type them', () => {
  const hoursOf = (text) => Math.round((Date.now() - Date.parse(parseSince(text))) / 360_000) / 10;
  expect(['30m', '8H', '８ｈ', '1.5 hours', '2 days ago', '1w'].map(hoursOf)).toEqual([0.5, 8, 8, 1.5, 48, 168]);
  expect(parseSince('2026-03-01 09:00')).toBe(formatTime(new Date(2026, 2, 1, 9)));
  expect(parseSince('2026-03-01T09:00+09:00')).toBe('2026-03-01T00:00:00Z');
  expect(parseSince(`${'9'.repeat(30)}d`)).toBe('1970-01-01T00:00:00Z');
  expect(['', '8', '-1h', '2026-02-30', '3 months'].map(parseSince)).toEqual(Array(5).fill(undefined));
});
