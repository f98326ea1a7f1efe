// Input that is taken as typed, but was probably meant otherwise.
import { expect, test } from 'vitest';
import { conditions } from '../helpers/commands.ts';
import { boardProject } from '../helpers/project.ts';

test.each([
  [['add', 'Two', '--desc', 'First\\nSecond'], '\\n in --desc is kept as typed'],
  [['history', 'add', 1, '--reason', 'First\\nSecond'], '\\n in --reason is kept as typed'],
  [['add', 'Two', '--ac', 'First\\nSecond'], 'is one condition'],
  [['ac', 'add', 1, '1'], '`agboard ac rm 1 AC-2` removes it, and `agboard ac check 1 AC-1` ticks'],
  [['ac', 'add', 1, 'Real', 'AC-1'], '`agboard ac rm 1 AC-3` removes it'],
  [['ac', 'add', 1, '2 users can log in'], ''],
  [['add', 'Two', '--desc', 'Split at `\\n`'], ''],
  [['add', 'Two', '--desc', 'Split at \\n\nand join'], ''],
  [['add', 'Two', '--desc', 'First\\nSecond', '--json'], ''],
])('%j gets the hint %j', async (args, hint) => {
  const project = boardProject();
  project.writeTask(1, { acceptance: conditions(false) });
  const { stderr, exitCode } = await project.run(args);
  expect({ stderr, exitCode }).toEqual({ stderr: hint && expect.stringContaining(hint), exitCode: 0 });
});
