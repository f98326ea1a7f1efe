import { expect, test } from 'vitest';
import { boardProject } from '../helpers/project.ts';
import { mount } from './harness.tsx';

function planned(dependencies) {
  const project = boardProject();
  project.writeEpic('PLAN');
  for (const [index, dependsOn] of dependencies.entries()) project.writeTask(index + 1, { epicId: 'PLAN', dependsOn });
  return project;
}

test('an epic shows its waves and its longest chain, and J moves a task within its wave', async () => {
  const board = await mount(planned([[], [1], [], [2]]));
  expect(await board.press('3', '\r')).toMatch(
    /Longest chain: 1 → 2 → 4.*Wave 1 · 2 side by side.*Task 1.*Task 3.*Wave 2.*Task 2.*Wave 3.*Task 4/s,
  );
  expect(await board.press('J')).toMatch(/Wave 1.*Task 3.*Task 1.*Wave 2/s);
  expect(await board.press('J')).toContain('already the last of its wave');
});

test('an epic without dependencies is a plain list', async () => {
  expect(await (await mount(planned([[], []]))).press('3')).not.toMatch(/Wave|chain/);
});
