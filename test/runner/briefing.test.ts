import { expect, test } from 'vitest';
import { drivenTeam, FINISH } from '../helpers/driven-team.ts';
import { SLOW } from '../helpers/project.ts';
import { teamProject, until } from '../helpers/team.ts';

test('a task is told what the one before it did, what comes next, and the check', SLOW, async () => {
  const team = await teamProject(['Cart', { title: 'Tax', dependsOn: [1] }, { title: 'Invoice', dependsOn: [2] }]);
  team.steps(1, 'echo a > cart.js; agboard history add 1 --reason "Prices are in cents."; finish');
  await team.work(['--land', 'auto', '--check', 'test -e cart.js']);
  const commit = team.task(1).landed.commit.slice(0, 10);
  expect(team.prompt(2)).toContain(`- #1 Cart (commit ${commit})\n  Prices are in cents.\n  Files: cart.js\n`);
  expect(team.prompt(2)).toMatch(/What comes next.*#3 Invoice.*check is `test -e cart.js`/s);
  expect(team.prompt(3)).not.toContain('cents');
});

test(
  "after a discard, the next try is told why, and that the old try's notes are of discarded work",
  SLOW,
  async () => {
    const team = await teamProject(['Cart']);
    team.steps(1, 'echo a > cart.js; agboard history add 1 --reason "Wrote a parser."; finish');
    await team.work(['--once']);
    await team.asPerson('discard', 1, '--reason', 'Use the existing parser');
    await team.work(['--once']);
    expect(team.prompt(1, 2)).toMatch(
      /\(Of work that was discarded\.\) Wrote a parser.*The reason: Use the existing parser/s,
    );
  },
);

test(
  'an edit reaches a working agent and a resumed one, once each, and the last message is the summary',
  SLOW,
  async () => {
    const plan = [
      [{ edit: 'a.txt' }, { awaitMessage: true }, FINISH],
      [{ edit: 'b.txt' }, { shell: 'agboard ac check 1 AC-1' }],
    ];
    const team = await drivenTeam([{ title: 'One', body: 'In euros.', review: true }], plan);
    const runner = team.start('--once', '--agent', 'codex');
    await until(() => expect(team.stage.timesHeard('"decision"')).toBe(1));
    team.edit('tasks/1/TASK.md', 'In euros.', 'In cents.');
    await team.reportOf(runner);
    await team.asPerson('epic', 'add', 'SHOP', '--document', 'Two pages.');
    await team.asPerson('edit', 1, '--epic', 'SHOP');
    await team.asPerson('send-back', 1, '--reason', 'You forgot b');
    await team.work('--once', '--agent', 'codex');
    const said = team.stage.heard().flatMap(({ params }) => params?.input?.map(({ text }) => text) ?? []);
    expect(said.slice(1)).toEqual([
      expect.stringMatching(/^Your task has been edited.*In cents\.$/s),
      expect.stringMatching(/plan .* has been edited.*Two pages\..*Act on this feedback: "You forgot b"/s),
    ]);
    expect(said[2]).not.toContain('In cents.');
    expect((await team.task(1)).history.findLast(({ kind }) => kind === 'summary').reason).toBe('All done');
  },
);

test("of a failed check's long output, the agent gets the end, and is told where the rest is", async () => {
  const team = await teamProject(['One']);
  team.steps(1, 'touch early; finish', 'mv early late; finish');
  await team.work(['--check', 'seq 10000; ! test -e early']);
  expect(team.prompt(1, 2)).toMatch(/\$ seq 10000.*\n.*`agboard logs 1` has the rest.\n {4}\d{4}\n[\s\d]+10000\n/);
  expect(Buffer.byteLength(team.prompt(1, 2))).toBeLessThan(6000);
});
