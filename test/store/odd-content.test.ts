// Text and files that could be mistaken for something else.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { addEpic } from '../../source/operations/epics.ts';
import { removeTask } from '../../source/operations/tasks/archive.ts';
import { addAttachments, listAttachments } from '../../source/operations/tasks/attachments.ts';
import { addNote, addTask, editTask } from '../../source/operations/tasks/content.ts';
import { readBoard } from '../../source/store/reading/read-board.ts';
import { loadTask } from '../../source/store/reading/read-items.ts';
import { boardProject, COMMAND, markdown, SLOW, scratchFolder, sessionOf, writeFile } from '../helpers/project.ts';
import { filesIn } from './helpers/processes.ts';

const TITLES = [
  'Save $10 and $&',
  '- item',
  '007',
  'no',
  'a: b #c',
  '"q"',
  'null',
  '~',
  '*a',
  '{{x}}',
  '1_000',
  'a\u0085b\u2028c',
];
const NOTES = [
  '---',
  'a\n---\nb\n...\n',
  '```js\n`x`\n```',
  '  in\n\tdent\n\n',
  'a\r\nb\r',
  '<<<<<<< a\n=======\n>>>>>>> b',
  '\0',
];

test('any title, label, condition, note and body is returned exactly', async () => {
  const project = boardProject();
  const session = sessionOf(project);
  const first = (await addTask(session, { title: 'First' })).task.id;
  for (const [index, title] of TITLES.entries()) {
    const note = NOTES[index % NOTES.length];
    const body = note.replace('<<<<<<<', ' <<<<<<<');
    const { id } = (await addTask(session, { title, labels: [title], acceptance: [note], body })).task;
    await addNote(session, id, note);
    await editTask(session, first, { title, body });
    const stored = { title, body, labels: [title], acceptance: [{ text: note }], history: [{}, { reason: note }] };
    expect(loadTask(project.root, id).value).toMatchObject(stored);
    expect(loadTask(project.root, first).value).toMatchObject({ title, body });
  }
  expect((await project.json('ls')).tasks.slice(1).map(({ title }) => title)).toEqual(TITLES);
});

test.each(TITLES.slice(0, 6))('the title %s passes through the command line', async (title) => {
  const project = boardProject();
  await project.run(['add', '--desc', title, '--', title]);
  expect(loadTask(project.root, 1).value).toMatchObject({ title, body: title });
});

test('control characters are harmless in every text output, and exact in JSON', SLOW, async () => {
  const odd = 'odd\u001b[2J\u001b]0;x\u0007\r\u009b1m\u202e\u2066end';
  const project = boardProject({ name: odd });
  const pendingRequest = { question: odd, choices: [{ id: 'a', label: odd }] };
  const history = [{ at: '2026-10-17', kind: odd, by: odd, reason: odd }];
  project.writeEpic('UI', { name: odd }, odd);
  project.writeTask(1, { title: odd, epicId: 'UI', labels: [odd], claimedBy: odd, acceptance: [odd], history }, odd);
  project.writeTask(2, { title: odd, agentStatus: 'pending', pendingRequest });
  project.writeTask(3, { taskStatus: odd });
  project.write(`tasks/${odd}`, '');
  project.write(`tasks/1/assets/${odd}`, '');
  const lines = [
    '',
    'ls',
    'show 1',
    'show 2',
    'show 3',
    'search odd',
    'progress --include-pending',
    'snapshot',
    'doctor',
  ];
  for (const line of [...lines, 'epic ls', 'epic show UI', 'attachment ls 1', 'answer 2 a', 'show 1 --json']) {
    const { all } = await project.run(line.split(' ').filter(Boolean), { all: true });
    expect(all, line).toContain('odd');
    expect(all.replaceAll('\n', ''), line).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
  }
  expect((await project.json('show', 1)).task).toMatchObject({ title: odd, body: odd });
});

test('1 MB of JSON arrives whole through a slow pipe, and a reader that leaves early is no error', async () => {
  const project = boardProject();
  const body = 'word '.repeat(210_000).trim();
  project.writeTask(1, {}, body);
  const start = () => spawn(process.execPath, [COMMAND, 'show', '1', '--json'], { cwd: project.folder });

  const chunks = [];
  for await (const chunk of start().stdout) chunks.push(await sleep(20, chunk));
  expect(JSON.parse(Buffer.concat(chunks)).task.body).toBe(body);

  const child = start();
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await Promise.all([once(child, 'close'), child.stderr.toArray()])).toEqual([[0, null], []]);
});

function projectWithLink(link, target) {
  const project = boardProject();
  const outside = scratchFolder();
  writeFile(`${outside}/1/TASK.md`, '# Outside');
  writeFile(`${outside}/UI/EPIC.md`, '# Outside');
  fs.mkdirSync(`${project.root}/${link}`, { recursive: true });
  fs.rmdirSync(`${project.root}/${link}`);
  fs.symlinkSync(`${outside}/${target}`, `${project.root}/${link}`);
  const contents = () => filesIn(outside).map((name) => [name, fs.readFileSync(`${outside}/${name}`, 'utf8')]);
  const before = contents();
  return { project, session: sessionOf(project), expectUntouched: () => expect(contents()).toEqual(before) };
}

test.each([
  ['tasks', '.'],
  ['tasks/1', '1'],
  ['tasks/1/TASK.md', '1/TASK.md'],
  ['epics', '.'],
  ['epics/UI', 'UI'],
  ['epics/UI/EPIC.md', 'UI/EPIC.md'],
])('a link at %s is a problem, and nothing behind it is read or written', async (link, target) => {
  const { project, session, expectUntouched } = projectWithLink(link, target);
  const board = await readBoard(project.root);
  expect(board.problems).toMatchObject([
    { file: link, severity: 'error', reason: expect.stringContaining('symbolic link') },
  ]);
  expect(JSON.stringify([...board.tasks, ...board.epics])).not.toContain('Outside');
  const write = link.startsWith('tasks') ? addNote(session, 1, 'x') : addEpic(session, 'UI');
  await expect(write).rejects.toMatchObject({ name: 'BoardError' });
  await Promise.allSettled([addTask(session, { title: 'New' }), removeTask(session, 1)]);
  expectUntouched();
});

test.each([
  ['.local', '.'],
  ['.local/lock', '1/TASK.md'],
  ['.local/index', '1/TASK.md'],
  ['.local/highest-id', '1/TASK.md'],
  ['tasks/1/assets', '1'],
  ['tasks/1/assets/TASK.md', '1/TASK.md'],
])('a link at %s lets nothing be written behind it', async (link, target) => {
  const { project, session, expectUntouched } = projectWithLink(link, target);
  project.writeTask(1);
  expect((await readBoard(project.root)).tasks.size).toBe(1);
  expect(listAttachments(sessionOf(project), 1)).toEqual([]);
  await Promise.allSettled([addAttachments(session, 1, [`${project.root}/tasks/1/TASK.md`])]);
  expectUntouched();
});

test("a link or a file in a task folder's place keeps its ID taken, and adding goes on", async () => {
  const { project, session } = projectWithLink('tasks/1', '1');
  expect((await addTask(session, { title: 'New' })).task.id).toBe(2);
  project.write('tasks/3', '');
  expect((await addTask(session, { title: 'New' })).task.id).toBe(4);
  project.write('tasks/5.md', '# Misplaced');
  expect((await addTask(session, { title: 'New' })).task.id).toBe(6);
});

test('an attachment takes another name when a folder or a different file has its own', async () => {
  const project = boardProject();
  project.writeTask(1);
  project.write('tasks/1/assets/log.txt/inside', '');
  project.write('tasks/1/assets/log-2.txt', 'old');
  writeFile(`${project.folder}/log.txt`, 'new');
  await addAttachments(sessionOf(project), 1, [`${project.folder}/log.txt`]);
  expect(['log-2.txt', 'log-3.txt'].map((name) => project.read(`tasks/1/assets/${name}`))).toEqual(['old', 'new']);
});

test('an epic ID is never a path', async () => {
  const project = boardProject();
  project.writeTask(1, { epicId: '../x' });
  await expect(addEpic(sessionOf(project), '../x')).rejects.toMatchObject({ code: 'invalid_value' });
  expect((await readBoard(project.root)).problems).toMatchObject([{ field: 'epicId', severity: 'error' }]);
  expect(filesIn(project.folder).filter((name) => name.endsWith('EPIC.md'))).toEqual([]);
});

test('a pipe named TASK.md hangs nothing', async () => {
  const project = boardProject();
  for (const folder of ['tasks/1', '.local']) fs.mkdirSync(`${project.root}/${folder}`, { recursive: true });
  await execa('mkfifo', ['tasks/1/TASK.md', '.local/index', '.local/lock'], { cwd: project.root });
  expect((await project.json('search', 'x')).tasks).toEqual([]);
  expect((await project.json('ls')).problems).toMatchObject([
    { reason: expect.stringContaining('not a regular file') },
  ]);
  expect(await project.error('mv', 1, 'doing')).toMatchObject({ code: 'file_invalid' });
});

test('frontmatter is never executed, and pollutes nothing', async () => {
  const project = boardProject();
  project.write('tasks/1/TASK.md', '---js\n{title: (globalThis.wasRun = "x")}\n---\n');
  project.write('tasks/2/TASK.md', '---\ntitle: !!js/function "function () { globalThis.wasRun = 1 }"\n---\n');
  const keys =
    '__proto__: {wasRun: 1, taskStatus: done}\nconstructor: {prototype: {wasRun: 1}}\n<<: {__proto__: {isDraft: true}}\n';
  project.write('tasks/3/TASK.md', markdown({ title: 'Plain' }).replace('title', `${keys}title`));
  const { problems } = await readBoard(project.root);
  expect(problems.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('must be YAML'),
    expect.stringContaining('tag'),
  ]);
  expect((await addNote(sessionOf(project), 3, 'x')).after).toMatchObject({ taskStatus: 'todo', isDraft: false });
  expect(project.readTask(3)).toContain(keys);
  expect([globalThis.wasRun, {}.wasRun, {}.isDraft]).toEqual([undefined, undefined, undefined]);
});
