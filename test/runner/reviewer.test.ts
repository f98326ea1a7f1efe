import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { SCHEMA_KIT } from '../../source/cli/schema-kit.ts';
import { OPINION_SCHEMA, readOpinion } from '../../source/operations/review/opinion.ts';
import { listAgents } from '../../source/operations/team/agents.ts';
import { COMMANDS } from '../helpers/catalog.ts';
import { drivenTeam, FINISH } from '../helpers/driven-team.ts';
import { SLOW } from '../helpers/project.ts';
import { HANG, teamProject, until, WRITE_AND_FINISH } from '../helpers/team.ts';

const AUTO = ['--land', 'auto', '--reviewer', 'same'];
const opinion = (more = {}) => ({ summary: 'Looks right.', conditions: [], findings: [], ...more });
const says = (more) => `echo '${JSON.stringify(opinion(more))}'`;
const finding = (severity, text = 'It is off by one.') => ({ severity, path: 'file-1', line: 1, text });
const BLOCKS = { findings: [finding('blocking'), finding('minor', 'A nit.')] };
const byRole = (review, work = WRITE_AND_FINISH) => `if [ $AGBOARD_ROLE = review ]; then ${review}; else ${work}; fi`;
const runsOf = ({ runs }) => runs.map(({ role, outcome }) => `${role} ${outcome}`);

test('a blocking finding goes back on its line, the next review sees the fix, and a pass lands', SLOW, async () => {
  const team = await teamProject([{ title: 'One', acceptance: ['It counts'] }], {
    files: { 'REVIEW.md': 'Mind the cents.\n' },
  });
  const met = [{ id: 'AC-1', met: true, why: 'Seen.' }];
  team.steps(
    1,
    'echo wrong > file-1; agboard history add 1 --reason "Trust me" && agboard ac check 1 AC-1',
    says({ ...BLOCKS, conditions: [{ id: 'AC-1', met: false, why: 'It does not.' }] }),
    'echo right > file-1; finish',
    `echo mine > file-1; ${says({ conditions: met, findings: [finding('minor')] })}`,
  );
  expect((await team.work([...AUTO, '--check', 'test -e code.txt', '--tries', 1])).outcomes).toEqual([
    '1 review_failed',
    '1 done',
  ]);
  expect(team.prompt(1, 2)).toMatch(/Mind the cents.*AC-1: It counts.*test -e code.txt.*\+wrong/s);
  expect(team.prompt(1, 2)).not.toContain('Trust me');
  expect(team.prompt(1, 3)).toMatch(/came back.*AC-1 is not met: It does not.*file-1:1: It is off by one.\n +> wrong/s);
  expect(team.prompt(1, 3)).not.toContain('A nit');
  expect(team.prompt(1, 4)).toMatch(/last review.*off by one.*-wrong\n\+right/s);
  expect(team.git('show', 'HEAD:file-1')).toBe('right');
  expect(runsOf((await team.json('show', 1)).task)).toEqual([
    'work review_failed',
    'review fail',
    'work done',
    'review pass',
  ]);
  const diff = await team.json('diff', 1);
  expect(diff.verdict).toEqual({
    by: 'sh',
    result: 'pass',
    ...opinion({ conditions: met, findings: [finding('minor')] }),
  });
  expect(
    COMMANDS.find(({ name }) => name === 'diff')
      .schema(SCHEMA_KIT)
      .parse(diff),
  ).toEqual(diff);
});

test('after the third review the person decides, and a verdict dies with its work', SLOW, async () => {
  const team = await teamProject(['One']);
  team.everyStep(byRole(says(BLOCKS)));
  expect((await team.work(AUTO)).outcomes).toEqual(['1 review_failed', '1 review_failed', '1 submitted']);
  expect((await team.json('diff', 1)).verdict.result).toBe('fail');
  expect((await team.work(['--land', 'auto'])).outcomes).toEqual([]);
  fs.writeFileSync(path.join(team.records()[0].worktree, 'file-1'), 'mended\n');
  expect((await team.json('diff', 1)).verdict).toBeNull();
  await team.asPerson('land', 1);
  expect(team.file('file-1')).toBe('mended\n');
  expect((await team.json('diff', 1)).verdict).toBeNull();
});

test('no verdict is no pass, and is not asked for again', async () => {
  const team = await teamProject(['One']);
  team.everyStep(byRole('echo LGTM'));
  expect((await team.work(AUTO)).tries).toMatchObject([
    { outcome: 'submitted', cause: 'The reviewer model (sh) gave no verdict.' },
  ]);
  expect((await team.json('diff', 1)).verdict).toMatchObject({ result: 'none', summary: 'The result is not JSON.' });
  expect(runsOf((await team.json('show', 1)).task)).toEqual(['work submitted', 'review none']);
});

test('work that fails its check is not reviewed, and waiting work is, with a long diff in a file', SLOW, async () => {
  const team = await teamProject(['One']);
  team.steps(
    1,
    'touch early; finish',
    'rm early; seq 20000 > file-1; finish',
    `tail -1 agboard-review.patch > "$NOTES/end"; ${says()}`,
  );
  await team.work([...AUTO, '--once', '--check', '! test -e early']);
  expect((await team.work(['--check', '! test -e early'])).outcomes).toEqual(['1 submitted']);
  expect((await team.json('diff', 1)).verdict).toBeNull();
  expect((await team.work(AUTO)).outcomes).toEqual(['1 submitted']);
  expect((await team.json('diff', 1)).verdict.result).toBe('pass');
  expect([team.prompt(1, 3).length < 6000, team.note('end')]).toEqual([true, '+20000\n']);
});

test('a review that is cut off is still due, and a send-back ends one', SLOW, async () => {
  const team = await teamProject(['One']);
  team.steps(
    1,
    WRITE_AND_FINISH,
    HANG,
    HANG,
    'agboard ac check 1 AC-1',
    says({ conditions: [{ id: 'AC-1', met: true }] }),
  );
  const isReviewing = () =>
    until(() => expect(listAgents(team.root)[0]).toMatchObject({ phase: 'reviewing', pid: expect.any(Number) }));
  const first = team.runner(AUTO);
  await until(() => team.note('pids-1'));
  first.kill('SIGINT');
  await first;
  expect((await team.work(['--land', 'auto'])).outcomes).toEqual([]);
  const second = team.work(AUTO);
  await isReviewing();
  await until(() => team.prompt(1, 3));
  await team.asPerson('send-back', 1, '--reason', 'Again');
  expect((await second).outcomes).toEqual(['1 withdrawn', '1 done']);
});

test('another client reviews in its read-only mode, and its cost is its own run', async () => {
  const team = await drivenTeam(
    ['One'],
    [[{ edit: 'a.txt' }, FINISH], [{ shell: 'touch $STAND_IN/written' }], [{ result: opinion() }]],
  );
  const report = await team.work(
    '--agent',
    'codex',
    '--reviewer',
    'claude:opus',
    '--idle-timeout',
    1,
    '--',
    '--model',
    'small',
  );
  expect(report.outcomes).toEqual(['1 done']);
  const [, first, again] = team.stage.heard().flatMap(({ args }) => args?.join(' ') ?? []);
  expect(first).toMatch(/--model opus .*--tools=Read,Grep,Glob .*--json-schema/);
  expect([first.includes('--resume'), first.includes('small'), again.includes('--resume')]).toEqual([
    false,
    false,
    true,
  ]);
  expect(fs.existsSync(path.join(team.stage.folder, 'written'))).toBe(false);
  expect((await team.task(1)).runs).toMatchObject([
    { role: 'work', client: 'codex', costUsd: null },
    { role: 'review', client: 'claude', model: 'opus', outcome: 'pass', costUsd: 0.075 },
  ]);
});

test.each([
  ['--budget', null, 'budget'],
  ['--task-budget', { result: 'none' }, 'idle_timeout'],
])('with %s spent, no review starts and nothing lands', async (flag, verdict, stoppedBy) => {
  const team = await drivenTeam(['One'], [[{ edit: 'a.txt' }, FINISH], [{ result: opinion() }]]);
  const report = await team.work('--agent', 'claude', '--reviewer', 'same', flag, 0.075, '--idle-timeout', 1);
  expect(report).toMatchObject({ stoppedBy, outcomes: ['1 submitted'] });
  expect(await team.json('diff', 1)).toMatchObject({ verdict });
});

test("a reviewer's usage limit is no verdict, and the review follows when it is over", SLOW, async () => {
  const team = await drivenTeam(['One'], [[{ edit: 'a.txt' }, FINISH], [{ limit: 2 }], [{ result: opinion() }]]);
  await team.work('--agent', 'codex', '--reviewer', 'claude', '--task', 1);
  expect(runsOf(await team.task(1))).toEqual(['work submitted', 'review limited', 'review pass']);
});

test.each([
  [['--reviewer', 'same'], '--reviewer needs --jobs'],
  [['--jobs', 1, '--reviewer', 'nobody'], 'is no known client'],
  [['--jobs', 1, '--reviewer', 'codex', '--budget', 5], 'Codex reports no cost'],
])('run %j is refused', async (flags, message) => {
  const team = await drivenTeam(['One'], []);
  expect(await team.run(['run', '--agent', 'claude', ...flags])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
});

test('a result must judge each condition, and keeps neither a secret nor the path of the copy', () => {
  const read = (more) => readOpinion(opinion(more), ['AC-1'], '/data/copy');
  const met = { id: 'ac-1', met: true };
  expect(() => read()).toThrow('does not judge AC-1');
  expect(() => read({ conditions: [{ ...met, met: 'false' }] })).toThrow('must be true or false');
  expect(() => read({ conditions: [met, { id: 'AC-9', met: false }] })).toThrow('no condition AC-9');
  expect(() => read({ conditions: [met], findings: [finding('high')] })).toThrow('must be "blocking" or "minor"');
  expect(read({ conditions: [met, { ...met, met: false }] }).conditions).toEqual([{ id: 'AC-1', met: false, why: '' }]);
  const leak = { severity: 'blocking', path: '/data/copy/a.ts', line: 0, text: `Holds ghp_${'a1B2'.repeat(9)}` };
  expect(read({ conditions: [met], findings: [...Array(40).fill(finding('minor')), leak] }).findings[0]).toEqual({
    severity: 'blocking',
    path: 'a.ts',
    line: null,
    text: 'Holds …',
  });
});

test("the schema for a client is one that a provider's strict mode takes", () => {
  expect(OPINION_SCHEMA.properties.findings.items).toMatchObject({
    required: ['severity', 'path', 'line', 'text'],
    additionalProperties: false,
  });
  expect(JSON.stringify(OPINION_SCHEMA)).not.toMatch(/minimum|pattern/);
});
