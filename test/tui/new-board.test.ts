import { expect, test } from 'vitest';
import { diagnose } from '../../source/operations/boards/doctor.ts';
import { scratchFolder } from '../helpers/project.ts';
import { checkoutAt } from '../helpers/repositories.ts';
import { mount } from './harness.tsx';

test('a board that is made in the interface has its merge driver, as after init', async () => {
  const project = checkoutAt(scratchFolder());
  project.git('init', '-q');
  const board = await mount(project, { hasBoard: false });
  await board.press('y');
  expect(await diagnose(project.root, project.folder)).toEqual([]);
});
