import { expect, test } from 'vitest';
import { editorArguments } from '../../../source/tui/terminal/programs.ts';

test.each([
  ['vim', 3, ['+3', 'a.md']],
  ['"/opt/my apps/code"', 3, ['--wait', '--goto', 'a.md:3']],
  ['code --wait', null, ['a.md']],
  ['subl', 3, ['--wait', 'a.md:3']],
  ['gvim', null, ['-f', 'a.md']],
  ['unknown', 3, ['a.md']],
])('%s is told the line, and to wait if it has its own window', (command, line, values) => {
  expect(editorArguments(command, 'a.md', line)).toEqual(values);
});
