import { expect, test } from 'vitest';
import { asking, writeTasks } from '../helpers/commands.ts';
import { boardProject, PERSON, writeFile } from '../helpers/project.ts';

test('add --batch reads a file as Windows saves it, and the other flags apply to every task', async () => {
  const project = boardProject();
  const batch = [
    { key: 'a', title: 'First' },
    { title: 'Second', dependsOn: ['a'] },
  ];
  writeFile(`${project.folder}/plan.json`, `\ufeff${JSON.stringify(batch, null, 2).replaceAll('\n', '\r\n')}`);
  expect(await project.text('add', '--batch', 'plan.json', '--draft')).toBe(
    '#1 First  [Todo · draft]\n#2 Second  [Todo · draft · waits for 1]',
  );
});

test.each([
  ['--batch -', '', 'is empty'],
  ['--batch -', '[\n{"title": "A"}\n{"title": "B"}]', 'not JSON in line 3'],
  ['--batch -', '{"title": "A"}', 'must be a JSON array'],
  ['Title --batch -', '[]', "don't go together"],
  ['--draft', '', 'TITLE is missing'],
])('`add %s` with %j is told: %s', async (line, input, message) => {
  const { exitCode, stderr } = await boardProject().run(['add', ...line.split(' ')], { input });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('edit, mv and answer take lists and ranges', async () => {
  const project = writeTasks(boardProject(), { 1: asking(), 2: {}, 3: asking(), 4: asking() });
  const answered = await project.json('answer', '1,3-4', 'keep', ...PERSON);
  expect(answered).toEqual({
    tasks: [1, 3, 4].map((id) =>
      expect.objectContaining({ id, requestAnswers: [expect.objectContaining({ choiceId: 'keep' })] }),
    ),
  });
  expect((await project.json('edit', '#2-#3,2', '--label', 'ui')).tasks).toMatchObject([
    { id: 2, labels: ['ui'] },
    { id: 3, labels: ['ui'] },
  ]);
  const { tasks } = await project.json('mv', '2,4', 'done', '--reason', 'Shipped', ...PERSON);
  expect(tasks.map(({ taskStatus, history }) => [taskStatus, history.at(-1).reason])).toEqual([
    ['done', expect.stringContaining('Shipped')],
    ['done', expect.stringContaining('Shipped')],
  ]);
});

test.each([
  ['answer 1-2 keep', 'Task 2'],
  ['answer 1,2 keep --request r1', "one task's question"],
  ['edit 1,2 --depends-on 2', 'Task 2: That would close a cycle'],
  ['mv 1-3 doing', 'no task 3'],
  ['mv 2-1 doing', 'runs backwards'],
  ['mv 1-999999999999 doing', 'more than 100,000'],
  ['mv 1,x doing', '"x" is not a task ID'],
])('`%s` changes nothing', async (line, message) => {
  const project = writeTasks(boardProject(), { 1: asking(), 2: {} });
  const before = [1, 2].map(project.readTask);
  expect((await project.error(...line.split(' '), ...PERSON)).message).toContain(message);
  expect([1, 2].map(project.readTask)).toEqual(before);
});
