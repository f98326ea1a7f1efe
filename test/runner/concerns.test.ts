import { expect, test } from 'vitest';
import { readDigest } from '../../source/operations/team/digest.ts';
import { readBoard } from '../../source/store/reading/read-board.ts';
import { PERSON, SLOW } from '../helpers/project.ts';
import { teamProject } from '../helpers/team.ts';

const AUTO = ['--land', 'auto', '--check', 'true', '--tries', 1];
const files = { 'a.test.js': "it('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});\n" };
const SKIP = "sed -i.old 's/^it/it.skip/' a.test.js; rm a.test.js.old; finish";
const SKIPPED = { kind: 'tests', path: 'a.test.js', line: 1, text: 'Skips a test.' };

test('a concern goes back once at no cost, and then waits for the person, who is told of it', SLOW, async () => {
  const team = await teamProject(['One', { title: 'Two', dependsOn: [1] }], { files });
  team.steps(1, SKIP, 'for note in "The task retires it." "Did it."; do agboard history add 1 --reason "$note"; done');
  const { outcomes, tries } = await team.work([...AUTO, '--ahead']);
  expect(outcomes).toEqual(['1 concern', '1 submitted', '2 submitted']);
  expect(tries[1].concerns).toEqual([SKIPPED]);
  expect(team.prompt(1, 2)).toMatch(/raised these concerns:\s+tests: a.test.js:1: Skips a test.\s+Undo each/);
  expect(team.subjects()).not.toContain('One');
  const { waiting } = await readDigest(await readBoard(team.root), '2026-01-01T00:00:00Z');
  expect(waiting).toMatchObject([{ id: 1, kind: 'review', concerns: [SKIPPED] }]);

  expect((await team.json('diff', 1)).concerns).toEqual([SKIPPED]);
  expect(await team.text('diff', 1)).toMatch(/^! tests.*\n\n▎ Its reason: The task retires it.\n\n▎ Did it.\n/);
  expect(await team.text('land', 1, ...PERSON)).toContain('! tests: a.test.js:1: Skips a test.');
  expect((await team.json('diff', 1, '--stat')).concerns).toEqual([SKIPPED]);
});

test('work that undoes its concern lands, and work that keeps finding new ones stops going back', SLOW, async () => {
  const team = await teamProject(['One', 'Two']);
  team.steps(1, 'echo A=1 > .env; echo a > a; finish', 'rm .env');
  team.steps(2, ...[1, 2, 3, 4].map((round) => `echo A=1 > .env.${round}; finish`));
  const { outcomes } = await team.work(AUTO);
  expect(outcomes.sort()).toEqual(['1 concern', '1 done', '2 concern', '2 concern', '2 concern', '2 submitted']);
  expect(team.filesOf('main')).toEqual(['a']);
});

test('--accept lets its kind through and no other, also for work that already waits', SLOW, async () => {
  const team = await teamProject(['Skip', 'Nothing'], { files });
  team.steps(1, SKIP);
  team.steps(2, 'finish', 'finish');
  expect((await team.work([...AUTO, '--accept', 'tests'])).outcomes.sort()).toEqual([
    '1 done',
    '2 concern',
    '2 submitted',
  ]);
  await team.work([...AUTO, '--accept', 'junk', '--accept', 'Empty']);
  expect(team.task(2).taskStatus).toBe('done');
  expect((await team.error('run', '--jobs', 1, '--accept', 'all', '--agent', 'claude')).code).toBe('invalid_value');
});

test("a reviewer's pass clears empty work, and no other concern", async () => {
  const team = await teamProject(['Skip', 'Nothing'], { files });
  const pass = `echo '{"summary":"Fine.","conditions":[],"findings":[]}'`;
  team.steps(1, SKIP, 'true', pass);
  team.steps(2, 'finish', pass);
  const { outcomes } = await team.work([...AUTO, '--reviewer', 'same']);
  expect(outcomes.sort()).toEqual(['1 concern', '1 submitted', '2 done']);
  expect(team.prompt(1, 3)).toContain('tests: a.test.js:1: Skips a test.');
});
