// Each limit, just under and far over. Large files are read by a process with a small heap, which a runaway would burst.
import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addAttachments } from '../../source/operations/tasks/attachments.ts';
import { addNote, addTask, editTask } from '../../source/operations/tasks/content.ts';
import { readBoard } from '../../source/store/reading/read-board.ts';
import { transact } from '../../source/store/writing/transaction.ts';
import { sessionOf } from '../helpers/project.ts';
import { addNoteCapped, FILE, filled, MIB, projectWith, refusal, titled } from './helpers/large-files.ts';

const nested = (depth) => `deep: ${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}`;
const aliases = (count) => `one: &one x\nmany: [${'*one, '.repeat(count)}]`;
const doubling = Array.from(
  { length: 24 },
  (_, level) => `a${level + 1}: &a${level + 1} [${`*a${level}, `.repeat(4)}]`,
);

test.each([
  ['32 levels', nested(32)],
  ['32 levels of blocks', `deep:\n${'- '.repeat(31)}x`],
  ['100 aliases', aliases(100)],
])('frontmatter with %s takes a write', async (_name, yaml) => {
  const project = projectWith(titled(yaml));
  expect((await addNote(sessionOf(project), 1, 'Seen')).after.history).toHaveLength(1);
  expect(project.readTask(1)).toContain(yaml);
});

test.each([
  ['33 levels', () => nested(33), /32 levels/],
  ['a million levels', () => nested(1_000_000), /32 levels/],
  ['a million levels of blocks', () => `deep:\n${filled('- ')}`, /32 levels/],
  ['an alias inside itself', () => 'loop: &loop [*loop]', /32 levels/],
  ['101 aliases', () => aliases(101), /100 aliases/],
  ['300,000 aliases', () => aliases(300_000), /100 aliases/],
  ['aliases that multiply', () => `a0: &a0 x\n${doubling.join('\n')}`, /aliases expand/],
])('frontmatter with %s is refused by name', async (_name, make, words) => {
  const { stderr } = await addNoteCapped(projectWith(titled(make())));
  expect(JSON.parse(stderr).error).toMatchObject(refusal('file_invalid', words));
});

test('a file of exactly 2 MiB is read, and no write takes it past that', async () => {
  const content = titled('').padEnd(2 * MIB, 'x');
  const project = projectWith(content);
  const session = sessionOf(project);
  expect((await readBoard(project.root)).tasks.size).toBe(1);
  const tooLarge = refusal('invalid_value', /2 MiB/);
  await expect(addNote(session, 1, 'x')).rejects.toMatchObject(tooLarge);
  await expect(addTask(session, { title: 'Wide', body: '語'.repeat(MIB) })).rejects.toMatchObject(tooLarge);
  expect(project.readTask(1) === content).toBe(true);
  expect((await editTask(session, 1, { body: 'Short' })).after.body).toBe('Short');
});

test.each([2 * MIB + 1, 1024 * MIB])('a file of %i bytes is a problem that names the limit', async (size) => {
  const project = projectWith(titled(''));
  fs.truncateSync(`${project.root}/${FILE}`, size);
  expect((await readBoard(project.root)).problems).toMatchObject([{ reason: expect.stringContaining('2 MiB') }]);
  await expect(addNote(sessionOf(project), 1, 'x')).rejects.toMatchObject(refusal('file_invalid', /2 MiB/));
});

test('no write makes a file that would then be refused', async () => {
  const project = projectWith(titled(''));
  const body = '<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs';
  await expect(editTask(sessionOf(project), 1, { body })).rejects.toMatchObject(refusal('invalid_value', /unreadable/));
  await editTask(sessionOf(project), 1, { body: `\`\`\`\n${body}\n\`\`\`` });
  expect((await readBoard(project.root)).tasks.size).toBe(1);
});

test('an attachment may be 10 MiB', async () => {
  const project = projectWith(titled(''));
  const file = `${project.folder}/film.bin`;
  const attach = (size) => {
    fs.writeFileSync(file, '');
    fs.truncateSync(file, size);
    return addAttachments(sessionOf(project), 1, [file]);
  };
  for (const size of [10 * MIB + 1, 1024 * MIB])
    await expect(attach(size)).rejects.toMatchObject(refusal('invalid_value', /10 MiB/));
  expect(await attach(10 * MIB)).toMatchObject([{ name: 'film.bin', bytes: 10 * MIB }]);
});

test('a reason may be 10,000 characters, counted as code points', async () => {
  const session = sessionOf(projectWith(titled('')));
  expect((await addNote(session, 1, '🎉'.repeat(10_000))).after.history).toHaveLength(1);
  for (const count of [10_001, 10_000_000]) {
    await expect(addNote(session, 1, 'x'.repeat(count))).rejects.toMatchObject(refusal('invalid_value', /10,000/));
  }
});

// So many real folders would take minutes, so these two only pretend the count.
test('the 100,000th task is added, and the next is refused', async () => {
  const project = projectWith(titled(''));
  const { after } = await addTask(sessionOf(project), { title: 'Model' });
  const addTwo = transact(project.root, (transaction) => {
    transaction.board.taskCount = 99_999;
    for (const title of ['Last', 'Too many']) transaction.createTask((id) => ({ ...after, id, title }));
  });
  await expect(addTwo).rejects.toMatchObject(refusal('invalid_value', /100,000/));
  expect(fs.readdirSync(`${project.root}/tasks`)).toEqual(['1', '2', '3']);
});

test('a board of more than 100,000 task folders is refused by name', async () => {
  const project = projectWith(titled(''));
  const folders = Array.from({ length: 100_001 }, (_, index) => ({ name: String(index + 1), isDirectory: () => true }));
  vi.spyOn(fs, 'readdirSync').mockReturnValue(folders);
  onTestFinished(() => void vi.restoreAllMocks());
  await expect(readBoard(project.root)).rejects.toMatchObject(refusal('board_unavailable', /100,000/));
});
