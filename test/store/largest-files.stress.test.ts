import { expect, test } from 'vitest';
import { addNoteCapped, filled, projectWith, titled } from './helpers/large-files.ts';

test.each([
  ['tiny history entries', () => titled(`history:\n${filled('- at: 2026-10-17\n')}`)],
  ['comments', () => titled(filled('# A remark\n'))],
  ['one line', () => titled(`note: ${filled('a ')}`)],
  ['one line of spaces', () => titled(`history: [{at: 2026-10-17}${filled(' ')}]`)],
  ['one list', () => titled(`sizes: [${filled('small, ')}] #1`)],
  ['a heading', () => `# ${filled('a #')}`],
])('a file just under 2 MiB, made of %s, takes a write', async (_name, make) => {
  const content = make();
  const project = projectWith(content);
  const { stdout, stderr } = await addNoteCapped(project);
  expect(stderr).toBe('');
  expect(JSON.parse(stdout).task.history.at(-1).reason).toBe('Seen');
  expect(project.readTask(1).length - content.length).toBeLessThan(120);
  expect(project.readTask(1).includes(content.slice(100, -100))).toBe(true);
});
