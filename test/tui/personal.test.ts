// A board is a person's own until it has met an agent.
import { expect, test } from 'vitest';
import { addNote } from '../../source/operations/tasks/content.ts';
import { showTeam } from '../../source/tui/actions/changes.ts';
import { valuesOf } from '../../source/tui/dialogs/state.ts';
import { selectedAgentItem } from '../../source/tui/views/agents/state.ts';
import { boardProject, sessionOf } from '../helpers/project.ts';
import { teamProject, until } from '../helpers/team.ts';
import { KEYS } from '../helpers/terminal.mjs';
import { asking, mount } from './harness.tsx';

const { enter, escape: esc, tab } = KEYS;
const MORE = '\x0f';

function boardOf(...tasks) {
  const project = boardProject();
  for (const [index, fields] of tasks.entries()) project.writeTask(index + 1, fields);
  return project;
}

test('it says one thing about agents, and keeps the rest of the form behind a key', async () => {
  const project = boardOf({});
  const board = await mount(project);
  expect(board.screen().match(/.{0,8}agent.?/gi)).toEqual(['T start agents']);
  for (const keys of [enter, '2', 'n', 'i'])
    expect(await board.press(esc, '1', keys)).not.toMatch(/agent|draft|review|sign-off/i);
  expect((await board.press(esc, '?')).match(/agent/gi)).toHaveLength(1);
  expect(await board.press(esc, 'n', MORE)).toMatch(/An agent[\s\S]*Draft[\s\S]*Sign-off/);

  await addNote(sessionOf(project, 'ai', 'builder'), 1, 'Looked at it.');
  await board.press(esc);
  await board.until('5 Agents');
  expect(board.screen()).toContain('T start a team');
  expect(await board.press('n')).toContain('Sign-off');
});

test('the footer offers the Inbox when something waits, and that opens on its most urgent item', async () => {
  const board = await mount(
    boardOf({ taskStatus: 'doing', review: true, submittedAt: '2026-01-01T00:00:00Z' }, asking('Which?')),
  );
  expect(board.screen()).toContain('2 inbox');
  expect(board.screen()).not.toContain('T start');
  expect(await board.press('2j')).toContain('Review 2 of 2');
  expect(await board.press(esc, '2')).toContain('Question 1 of 2');
});

const agentOn = (taskId) => ({
  taskId,
  title: 'Work',
  name: 'a',
  phase: 'working',
  permission: null,
  startedAt: '2026-01-01T00:00:00Z',
  usage: {},
});
const teamOf = (...ids) => ({ runners: [{ id: 'r', jobs: 2, notices: [], pauses: [], agents: ids.map(agentOn) }] });

/** With a made-up runner, which the board would drop at its next look at the real ones. */
async function withTeam(project) {
  const board = await mount(project, { isDrawn: false });
  board.ui.leaving.abort();
  return { ...board, show: (...ids) => board.ui.run((ui) => showTeam(ui, teamOf(...ids))) };
}

test('the Agents view follows live work until a row is picked', async () => {
  const running = { taskStatus: 'doing', agentStatus: 'running' };
  const board = await withTeam(boardOf(running, running, running));
  const selected = () => selectedAgentItem(board.ui.state).taskId;
  await board.show(1);
  await board.press('5');
  await board.show(2);
  expect(selected()).toBe(2);
  await board.press('j');
  await board.show(3);
  expect(selected()).toBe(1);
});

test('while a team runs, the form says that an agent will take a new task', async () => {
  const board = await withTeam(boardOf({}));
  const remark = () => {
    const { inputs, remark } = board.ui.state.dialog;
    return remark(valuesOf(inputs));
  };
  await board.show();
  await board.press('n');
  expect(remark()).toBe('An agent will take this task at once, unless it is a draft.');
  await board.press(`${tab}${tab}1`);
  expect(remark()).toContain('as soon as it can');
  await board.press(`${tab.repeat(3)}y`);
  expect(remark()).toBe('');
});

test('a shell in a worktree has the task’s variables', async () => {
  const team = await teamProject(['One']);
  await team.start(1, {}, { setup: 'true' });
  const board = await mount(team);
  await board.until('Doing 1');
  await until(() => expect(board.ui.state.team.records.size).toBe(1));
  await board.press('!');
  expect(board.host.runProgram.mock.calls[0][0].variables).toEqual({
    AGBOARD_TASK: '1',
    AGBOARD_PORT: String(team.records()[0].port),
  });
  expect(board.ui.state.stray).toBe(undefined);
});
