import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { refreshBoard } from '../../source/tui/actions/changes.ts';
import { showView } from '../../source/tui/actions/navigation.ts';
import { handleInput } from '../../source/tui/keys/handle-input.ts';
import { bindingFor, KEY_TABLE } from '../../source/tui/keys/key-table.ts';
import { focusOf } from '../../source/tui/state/focus.ts';
import { VIEWS } from '../../source/tui/views/index.ts';
import { boardProject } from '../helpers/project.ts';
import { treeOf } from '../helpers/sources.ts';
import { KEYS } from '../helpers/terminal.mjs';
import { asking, minutesAgo, mount } from './harness.tsx';

const { enter, escape: esc, tab } = KEYS;
const SENTENCE = `say why, and fix x${tab}now${enter}Do you need any${enter}`;
const SUBMITTED = { taskStatus: 'doing', review: true, submittedAt: minutesAgo(1) };
const BINDINGS = KEY_TABLE.flatMap(({ bindings }) => bindings);
const FIELD_KEYS = [...'abcifnNOPRT/!'];

function projectWith(...tasks) {
  const project = boardProject();
  for (const [index, fields] of tasks.entries()) project.writeTask(index + 1, fields);
  return project;
}

const tasksOf = ({ root }) => Object.entries(treeOf(root)).filter(([file]) => /^(tasks|epics)/.test(file));

function stopClock() {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => vi.useRealTimers());
}

test('a sentence after a refused key is shown and changes nothing, and Esc gives the keys back', async () => {
  const project = projectWith({});
  const [board, before] = [await mount(project), tasksOf(project)];
  const screen = await board.press(`b${SENTENCE}`);
  for (const text of ['can be sent back', 'Typing is ignored until Esc', 'say why, and fix'])
    expect(screen).toContain(text);
  expect(tasksOf(project)).toEqual(before);
  expect(await board.press(esc, 'L')).toContain('Moved task 1');
});

test('what is typed after `a` is the answer, and Enter alone first picks the recommended choice', async () => {
  const board = await mount(projectWith(asking('Which?', 2), asking('And this?', 1)));
  await board.press(`ano, xml${enter}`);
  expect((await board.task(1)).requestAnswers).toMatchObject([{ choiceId: null, text: 'no, xml' }]);
  await board.press(`a${enter}`);
  expect((await board.task(2)).agentStatus).toBe('pending');
  await board.press(enter);
  expect((await board.task(2)).requestAnswers).toMatchObject([{ choiceId: 'keep' }]);
});

const BOARDS = {
  'an empty board': [],
  'a task to do': [{}],
  'a submitted and an archived task': [SUBMITTED, { archivedAt: minutesAgo(1) }],
  'a question': [asking('Which?')],
};

/** Calls `visit` in every view: as it opens, with its item opened, and under the help and a menu. */
async function everywhere(board, visit) {
  const { ui } = board;
  const start = ui.state;
  const menu = {
    kind: 'menu',
    title: 'Sure?',
    text: '',
    index: 0,
    items: [{ key: 'y', label: 'Yes', run: ui.host.quit }],
  };
  for (const { name } of VIEWS) {
    for (const dialog of [undefined, 'opened', menu, { kind: 'help', sections: [], top: 0 }]) {
      if (typeof dialog === 'object' && name !== 'board') continue;
      await ui.run(() => {
        ui.update(start);
        showView(ui, name);
        ui.update(dialog === 'opened' ? { opened: [{ id: 1, top: 0, stop: 0 }] } : { dialog });
      });
      const here = ui.state;
      await visit(async (key) => {
        ui.drafts.clear();
        ui.update(here);
        const binding = bindingFor(here, key);
        await ui.run(() => {});
        handleInput(ui, { type: 'key', name: key, text: key });
        await ui.run(() => {});
        return { binding, place: `${key} in ${name}, ${focusOf(here).name}` };
      });
    }
  }
}

test.each(Object.entries(BOARDS))('with %s, typing after any key for a field is never keys', async (_, tasks) => {
  const project = projectWith(...tasks);
  const [board, before] = [await mount(project, { isDrawn: false }), tasksOf(project)];
  let refusals = 0;
  await everywhere(board, async (press) => {
    for (const key of FIELD_KEYS) {
      const { binding, place } = await press(key);
      const { stray } = board.ui.state;
      const hasOtherJob = binding && !binding.opensField;
      expect(Boolean(hasOtherJob || focusOf(board.ui.state).isField), place).toBe(true);
      if (!stray) continue;
      refusals++;
      await board.press(SENTENCE);
      expect(board.ui.state.stray.field.text, place).toContain('need any');
    }
  });
  expect(refusals).toBeGreaterThan(40);
  expect(tasksOf(project)).toEqual(before);
  expect(board.host.quit).not.toHaveBeenCalled();
});

test('the table marks every letter that opens a field', async () => {
  const letters = (bindings) => new Set(bindings.flatMap(({ keys }) => keys.filter((key) => /^\D$/.test(key))));
  expect(letters(BINDINGS.filter(({ opensField }) => opensField))).toEqual(new Set(FIELD_KEYS));
  const board = await mount(projectWith({}), { isDrawn: false });
  await everywhere(board, async (press) => {
    // These would change the board under the later keys.
    for (const key of [...letters(BINDINGS)].filter((each) => !'LxuU'.includes(each))) {
      const { binding, place } = await press(key);
      if (binding && focusOf(board.ui.state).isField) expect(binding.opensField, place).toBeTruthy();
    }
  });
});

test('a key that comes too soon after the item changed catches the typing, and can be pressed again', async () => {
  stopClock();
  const project = projectWith({ ...SUBMITTED, submittedAt: minutesAgo(9) }, SUBMITTED);
  const board = await mount(project);
  await board.press('2');
  project.writeTask(1, { taskStatus: 'done' });
  await board.ui.run(refreshBoard);
  expect(await board.press('b')).toContain('only just come up');
  vi.advanceTimersByTime(1000);
  await board.press(`why${enter}`);
  expect(await board.task(2)).toMatchObject(SUBMITTED);
  await board.press(esc);
  project.writeTask(2, { ...SUBMITTED, submittedAt: minutesAgo(0) });
  await board.ui.run(refreshBoard);
  expect(await board.press('b')).toContain('only just come up');
  vi.advanceTimersByTime(1000);
  expect(await board.press('b')).toContain('Send task 2 back');
});

test('a digit for a question that has just been withdrawn does not turn its note into keys', async () => {
  stopClock();
  const project = projectWith(asking('Which?'));
  const board = await mount(project);
  await board.press('2');
  project.writeTask(1, {});
  await board.ui.run(refreshBoard);
  const before = tasksOf(project);
  expect(await board.press(`1 x marks it${enter}`)).toContain('Typing is ignored');
  expect(tasksOf(project)).toEqual(before);
  vi.advanceTimersByTime(1000);
  expect(await board.press(esc, '1')).toContain('Todo 1');
});

test('a field that fails to open catches the typing too', async () => {
  const project = projectWith({}, {});
  const board = await mount(project);
  board.ui.stopFollowing();
  fs.rmSync(path.join(project.root, 'tasks/1'), { recursive: true });
  const before = tasksOf(project);
  expect(await board.press(`i${SENTENCE}`)).toMatch(/no task 1.*Typing is ignored/s);
  expect(tasksOf(project)).toEqual(before);
});
