import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { boardProject } from '../helpers/project.ts';

describe('empty text from stdin or a file', () => {
  test.each([
    ['edit 1 --desc -', ''],
    ['edit 1 --title New --desc-file empty.md', undefined],
    ['epic edit API --document -', ' \r\n'],
  ])('erases nothing in `%s`', async (line, input) => {
    const project = boardProject();
    project.writeTask(1, {}, 'Hard-won words');
    project.writeEpic('API', {}, 'The plan');
    fs.writeFileSync(path.join(project.folder, 'empty.md'), '\ufeff\n');
    const files = () => [project.readTask(1), project.read('epics/API/EPIC.md')];
    const before = files();
    const { exitCode, stderr } = await project.run(line.split(' '), { input });
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/is empty.*invalid_value.*To clear the text/s)]);
    expect(files()).toEqual(before);
  });

  test('is accepted where there is nothing to erase, and "" still clears', async () => {
    const project = boardProject();
    project.writeTask(1, {}, 'Words');
    expect((await project.json('edit', 1, '--desc', '')).task.body).toBe('');
    expect((await project.json('edit', 1, '--desc', '-')).task.body).toBe('');
    expect((await project.json('add', 'New', '--desc', '-')).task.body).toBe('');
  });
});

test('a label with a comma stays one, with a hint', async () => {
  const project = boardProject();
  const { stdout, stderr } = await project.run(['add', 'Pay', '--label', 'a,b']);
  expect([stdout, stderr]).toEqual(['#1 Pay  [Todo]', expect.stringContaining('repeat the flag')]);
  expect((await project.json('ls', '--label', 'a,b')).tasks).toMatchObject([{ labels: ['a,b'] }]);
});

test('--remove-label ignores letter case, unless the task has that very spelling', async () => {
  const project = boardProject();
  project.writeTask(1, { labels: ['UI', 'db', 'DB'] });
  expect((await project.json('edit', 1, '--remove-label', 'ui', '--remove-label', 'db')).task.labels).toEqual(['DB']);
});

test('text shows local time, and JSON stays in UTC', async () => {
  const project = boardProject();
  const history = ['2026-01-31T20:30:00Z', '2026-07-01T20:30:00Z'].map((at) => ({ at, reason: 'Noted' }));
  project.writeTask(1, { history, taskStatus: 'done', taskStatusChangedAt: history[0].at });
  const inSydney = async (...args) => (await project.run(args, { env: { TZ: 'Australia/Sydney' } })).stdout;
  expect(await inSydney('show', 1)).toMatch(/2026-02-01 07:30 board.*2026-07-02 06:30 board/s);
  expect(await inSydney('export')).toContain('Task 1 (2026-02-01)');
  expect(JSON.parse(await inSydney('show', 1, '--json')).task.history).toEqual(history);
});

test('in a pipe, a long title keeps every word and its status stays in line', async () => {
  const project = boardProject();
  project.writeTask(1, { title: 'Short', labels: ['a'] });
  project.writeTask(2, { title: `${'Validate the coupon codes '.repeat(3)}now`, labels: ['b'] });
  project.writeTask(3, { title: '注文'.repeat(15), labels: ['c'] });
  expect(await project.text('ls')).toBe(`Todo (3)
  1  Short                                                     +a
  2  Validate the coupon codes Validate the coupon codes       +b
     Validate the coupon codes now
  3  ${'注文'.repeat(14)}  +c
     注文`);
});
