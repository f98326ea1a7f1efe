import { expect, test } from 'vitest';
import { scratchFolder } from '../helpers/project.ts';
import { checkoutAt, newRepository } from '../helpers/repositories.ts';

test('init on an existing board says what it did, and what it did not', async () => {
  const main = await newRepository();
  const first = await main.text('init', 'webshop');
  expect(first).toContain('Registered its merge driver');
  expect(first).toContain('agboard project rename');
  expect(await main.text('init', 'shop')).toBe(`There is already the board "shop" in ${main.root}.`);
});

test('in a linked worktree, init and commit name the main checkout', async () => {
  const main = await newRepository();
  expect(await main.text('commit')).not.toContain('holds the board');
  const linked = checkoutAt(scratchFolder());
  main.git('worktree', 'add', '-q', '-B', 'feature', linked.top);
  expect(await linked.text('init')).toContain(`${linked.root}, is not used`);
  await main.add('Ship it');
  expect(await linked.text('commit')).toContain(`The commit is on main in ${main.top},`);
});
