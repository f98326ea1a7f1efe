import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { editBoardFile } from '../../../source/operations/editing/edit-file.ts';
import { undo } from '../../../source/operations/editing/undo.ts';
import { showTask } from '../../../source/operations/reading/show.ts';
import { removeTask } from '../../../source/operations/tasks/archive.ts';
import { addNote, editTask } from '../../../source/operations/tasks/content.ts';
import { moveTask } from '../../../source/operations/tasks/lanes.ts';
import { boardProject, sessionOf } from '../../helpers/project.ts';

const FILE = 'tasks/1/TASK.md';

function setUp(fields = {}) {
  const project = boardProject();
  project.writeTask(1, fields, 'The plan.');
  const opened = [];
  /** `change` gets the copy's text and gives what the editor saves. */
  const edit = (change, line = null, file = FILE) =>
    editBoardFile(sessionOf(project), file, line, async (copy, at) => {
      opened.push({ copy, line: at });
      fs.writeFileSync(copy, await change(fs.readFileSync(copy, 'utf8')));
    });
  const keptText = ({ reason }) => fs.readFileSync(path.join(project.folder, /is in (\S+)\.$/.exec(reason)[1]), 'utf8');
  const copies = () => fs.readdirSync(path.join(project.root, '.local/edits'));
  return {
    project,
    edit,
    opened,
    keptText,
    copies,
    agent: sessionOf(project, 'ai'),
    show: () => showTask(project.root, 1),
  };
}

const failureOf = (editing) =>
  editing.then(
    () => expect.unreachable(),
    (error) => error,
  );

test('what was typed is saved byte for byte, and the copy goes', async () => {
  const { project, edit, copies } = setUp();
  const typed = '\ufeff---\r\n# mine\r\ntitle:   "New"\r\n---\r\nText';
  expect(await edit((text) => text)).toBe(false);
  expect(await edit(() => typed)).toBe(true);
  expect(project.readTask(1)).toBe(typed);
  expect(copies()).toEqual([]);
});

test("an agent's changes meanwhile are kept too", async () => {
  const { edit, agent, show } = setUp({ labels: ['a'] });
  await edit(async (text) => {
    await moveTask(agent, 1, 'doing');
    await addNote(agent, 1, 'Started');
    return text.replace('The plan.', 'A better plan.').replace('Task 1', 'Renamed');
  });
  const task = await show();
  expect(task).toMatchObject({
    title: 'Renamed',
    taskStatus: 'doing',
    body: expect.stringContaining('A better plan.'),
  });
  expect(task.history.at(-1).reason).toBe('Started');
});

test('of two new titles, neither is lost', async () => {
  const { project, edit, agent } = setUp();
  await edit((text) => editTask(agent, 1, { title: 'Theirs' }).then(() => text.replace('Task 1', 'Mine')));
  expect(project.readTask(1)).toContain('Mine');
  expect(project.readTask(1)).toContain('Theirs');
});

test('a clash shows both versions in the copy, and the next edit settles it', async () => {
  const { edit, agent, show, keptText, copies, opened } = setUp();
  const error = await failureOf(
    edit(async (text) => {
      await editTask(agent, 1, { body: 'Their plan.' });
      return text.replace('The plan.', 'My plan.');
    }),
  );
  expect(error.message).toContain('The same lines changed meanwhile');
  const kept = keptText(error);
  expect(kept).toMatch(/My plan\..*Their plan\./s);
  expect((await show()).body).toBe('Their plan.');

  await addNote(agent, 1, 'Still at it');
  await edit((text) => text.replace(/<{7}.*>{7}[^\n]*/s, 'Our plan.'));
  expect(kept.split('\n')[opened[1].line - 1]).toMatch(/^<{7}/);
  expect(await show()).toMatchObject({ body: 'Our plan.', history: [{ kind: 'edit' }, { reason: 'Still at it' }] });
  expect(copies()).toEqual([]);
});

test('markers that were left in are not saved', async () => {
  const { edit, agent, show } = setUp();
  await failureOf(edit((text) => editTask(agent, 1, { body: 'Theirs.' }).then(() => text.replace('The plan', 'Mine'))));
  await failureOf(edit((text) => text));
  expect((await show()).body).toBe('Theirs.');
});

test('a broken result stays in the copy, which opens again at the bad line', async () => {
  const { project, edit, keptText, opened, show } = setUp({ taskStatus: 'todo' });
  const file = project.readTask(1);
  const error = await failureOf(edit((text) => `${text.replace('todo', 'soon')}Long thoughts.\n`));
  expect(error).toMatchObject({ code: 'file_invalid', message: expect.stringContaining('line 3: taskStatus') });
  expect(keptText(error)).toContain('Long thoughts.');
  expect(project.readTask(1)).toBe(file);

  await edit((text) => text.replace('soon', 'doing'));
  expect(opened[1]).toEqual({ copy: opened[0].copy, line: 3 });
  expect(await show()).toMatchObject({ taskStatus: 'doing', body: expect.stringContaining('Long thoughts.') });
});

test('leaving a broken copy as it is gives it up, and still keeps it', async () => {
  const { edit, keptText, show } = setUp();
  await failureOf(edit(() => 'no title'));
  const error = await failureOf(edit((text) => text));
  await edit((text) => text.replace('Task 1', 'Fresh'));
  expect((await show()).title).toBe('Fresh');
  expect(keptText(error)).toBe('no title');
});

test('an unreadable file opens at its line and can be mended', async () => {
  const { project, edit, opened, show } = setUp();
  project.write(FILE, '---\ntitle: [Oops\n---\n');
  await edit((text) => text.replace('[', ''), 2);
  expect(opened[0].line).toBe(2);
  expect((await show()).title).toBe('Oops');
});

test('the text outlasts the removal of its task', async () => {
  const { project, edit, keptText } = setUp();
  const error = await failureOf(edit((text) => removeTask(sessionOf(project), 1).then(() => `${text}Mine.\n`)));
  expect(error.message).toContain('removed meanwhile');
  expect(keptText(error)).toContain('Mine.');
});

test('an editor that fails loses nothing that it had saved', async () => {
  const { project, keptText, copies } = setUp();
  const crash = (typed) =>
    editBoardFile(sessionOf(project), FILE, null, async (copy) => {
      fs.appendFileSync(copy, typed);
      throw new Error('The editor crashed.');
    });
  await expect(crash('')).rejects.toThrow('The editor crashed.');
  expect(copies()).toEqual([]);
  expect(keptText(await failureOf(crash('Saved once.')))).toContain('Saved once.');
});

test("an epic's plan is edited the same way", async () => {
  const { project, edit } = setUp();
  project.writeEpic('API', { name: 'API' }, 'Plan');
  await edit((text) => `${text}More\n`, null, 'epics/API/EPIC.md');
  expect(project.read('epics/API/EPIC.md')).toContain('Plan\nMore\n');
});

test('an edit of a task can be undone, and its words go into the history', async () => {
  const project = boardProject();
  project.writeTask(1, { title: 'Before' }, 'Old plan');
  const steps = [];
  const edit = async (copy) =>
    fs.writeFileSync(copy, fs.readFileSync(copy, 'utf8').replace('Before', 'After').replace('Old', 'New'));
  await editBoardFile(sessionOf(project), 'tasks/1/TASK.md', null, edit, (step) => steps.push(step));
  await undo(sessionOf(project), steps);
  const { task } = await project.json('show', 1);
  expect(task).toMatchObject({ title: 'Before', body: 'Old plan' });
  expect(task.history.at(-1).reason).toContain('New plan');
});

test('undoing an edit says which of its keys stay', async () => {
  const project = boardProject();
  project.writeTask(1, { title: 'Before' });
  const steps = [];
  const edit = async (copy) =>
    fs.writeFileSync(copy, fs.readFileSync(copy, 'utf8').replace('Before', 'After').replace('\n', '\nbranch: mine\n'));
  await editBoardFile(sessionOf(project), 'tasks/1/TASK.md', null, edit, (step) => steps.push(step));
  const notes = ['Task 1: what you changed under `branch` stays.'];
  expect(await undo(sessionOf(project), steps)).toEqual({ notes, isPartial: true });
});

test('an edit of an epic can be undone, and the plan that goes is set aside', async () => {
  const { project, keptText } = setUp();
  project.writeEpic('API', { name: 'API' }, 'Old plan');
  const steps = [];
  const edit = async (copy) => fs.writeFileSync(copy, fs.readFileSync(copy, 'utf8').replace('Old', 'New'));
  await editBoardFile(sessionOf(project), 'epics/API/EPIC.md', null, edit, (step) => steps.push(step));
  const { notes } = await undo(sessionOf(project), steps);
  expect(project.read('epics/API/EPIC.md')).toContain('Old plan');
  expect(keptText({ reason: notes.join() })).toContain('New plan');
});
