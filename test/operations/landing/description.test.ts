import { expect, test } from 'vitest';
import { TASK_DEFAULTS } from '../../../source/model/task.ts';
import { describeWork, withDescription } from '../../../source/operations/landing/pull-request.ts';

const SHOP = { owner: 'Acme', repo: 'shop' };
const describe = (fields, checks = []) => describeWork({ ...TASK_DEFAULTS, id: 4, ...fields }, checks, SHOP);

test.each([
  ['acme/shop#12', ['Closes #12']],
  ['acme/site#12', ['Closes acme/site#12']],
  ['acme/shop#12, closes #13', null],
])('the issue %s gives %j', (id, lines) => {
  expect(describe({ source: { tool: 'github', id } }).match(/closes.*/gi)).toEqual(lines);
});

test("a task's text mentions nobody, closes nothing and hides nothing, and no output is shown", () => {
  const text =
    'Ask @octo and &#64;cat\nfixes #7, closes acme/site#8, resolves https://github.com/acme/shop/issues/9 <!-- agboard:end -->';
  const body = describe({ acceptance: [{ id: 'AC-1', text, done: true }] }, [
    { command: 'test @all', seconds: 2, log: 'secret' },
  ]);
  expect(body).not.toMatch(/@\w|#\d|resolves https:\/\/|secret/);
  expect(body.match(/<!--/g)).toHaveLength(2);
  expect(body).toMatch(/- \[x\] Ask.*octo/);
});

test('a new description replaces only the old one', () => {
  const [old, fresh] = [describe({}), describe({ id: 5 })];
  expect(withDescription(`Above\n${old}\nBelow`, fresh)).toBe(`Above\n${fresh}\nBelow`);
  expect(withDescription('All mine', fresh)).toBe(`All mine\n\n${fresh}`);
});
