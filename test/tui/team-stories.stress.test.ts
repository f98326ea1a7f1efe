// Starting and steering a team from the built board, in a real pseudo-terminal.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { listRunners } from '../../source/operations/team/agents.ts';
import { isAlive } from '../../source/processes/is-alive.ts';
import { standIns } from '../clients/stand-ins/install.ts';
import { open, read } from '../helpers/open-board.ts';
import { scratchFolder } from '../helpers/project.ts';
import { HANG, teamProject, until } from '../helpers/team.ts';
import { KEYS } from '../helpers/terminal.mjs';

const { enter, escape: esc, tab } = KEYS;

/** With no client on the PATH, the form asks for a command. */
const openWithoutClients = (team, env = {}) => open(team, { env: { PATH: `${team.notes}:/usr/bin:/bin`, ...env } });
const agentCommand = (team) => team.agent.slice(1).join(' ');

async function startTeam(team, board) {
  await board.press('T', 'Start a team');
  await board.press(`${agentCommand(team)}${enter}`, 'The team has started');
}

test('a team that is left running is there when the board opens again, and stops with it if asked', async () => {
  const team = await teamProject(['One', 'Two', 'Three']);
  team.everyStep(`echo "Thinking about $AGBOARD_TASK"; ${HANG}`);
  const first = await openWithoutClients(team);
  await startTeam(team, first);
  await first.waitFor((screen) => screen.includes('2/2 at work') && screen.includes('Thinking about 1'));
  const agents = [...(await team.hanging(1)), ...(await team.hanging(2))];
  await first.press('q', 'Quit, and the team?');
  first.type('l');
  expect((await first.exited).exitCode).toBe(0);
  expect(first.screen()).toContain('The team goes on');
  expect(agents.filter(isAlive)).toEqual(agents);

  const second = await openWithoutClients(team);
  await second.press('5', '2/2 at work');
  await second.press('j', /│ Thinking about 2/);
  await second.press('q', '2 agents are at work');
  second.type('s');
  expect((await second.exited).exitCode).toBe(0);
  expect(listRunners(team.root)).toEqual([]);
  await until(() => expect(agents.filter(isAlive)).toEqual([]));
  expect(team.records()).toHaveLength(2);
});

test('keys add an agent, pause the team, stop one agent, and stop them all', async () => {
  const team = await teamProject(['One', 'Two', 'Three', 'Four']);
  team.everyStep(HANG);
  const board = await openWithoutClients(team);
  await startTeam(team, board);
  await board.press('+', '3/3 at work');
  await board.press('P', 'Agents paused');
  await until(() => expect(listRunners(team.root)[0].isPaused).toBe(true));
  await board.press('gs', 'Stop the agent of task 1?');
  await board.press('y', 'Stopped task 1');
  expect(team.task(1).isDraft).toBe(true);
  await read();
  expect(team.task(4).taskStatus).toBe('todo');

  await board.press('P', /● 4 Four/);
  await board.press('X', 'Stop the team?');
  await board.press('y', 'The team has stopped');
  expect(listRunners(team.root)).toEqual([]);
});

test('a transcript scrolls, can be searched, and obeys no escapes', async () => {
  const team = await teamProject(['One']);
  team.everyStep(`seq -f 'step %g.' 300; printf '\\033]0;owned\\007the end\\n'; ${HANG}`);
  team.runner();
  const board = await open(team);
  await board.press('5', /│ .*the end/);
  expect(board.title).not.toContain('owned');
  expect(await board.press(`${enter}g`, 'step 1.')).not.toContain('step 300.');
  await board.press(`/step 150${enter}`, (screen) => screen.includes('step 150.') && screen.includes('1/1'));
  await board.press('G', 'step 300.');
});

test('a refused start brings the form back, with what was typed', async () => {
  const team = await teamProject(['One']);
  const board = await openWithoutClients(team);
  await board.press('T', 'Start a team');
  await board.press(`no-such-agent${enter}`, (screen) => screen.match(/no-such-agent/g)?.length > 1);
  expect(listRunners(team.root)).toEqual([]);
  await board.press(esc, (screen) => !screen.includes('Start a team'));
});

test('one task is started from its card, and lands by itself', async () => {
  const team = await teamProject(['One', 'Two']);
  const board = await openWithoutClients(team);
  await board.press('jR', 'Start task 2');
  await board.press(`${agentCommand(team)}${tab.repeat(4)} ${enter}`, 'Done 1');
  expect(team.subjects()[0]).toBe('Two');
  expect(team.task(1).taskStatus).toBe('todo');
  await until(() => expect(listRunners(team.root)).toEqual([]));
});

test('a shell opens in the worktree, and the board comes back', async () => {
  const team = await teamProject(['One']);
  const worktree = await team.start(1, { 'new.txt': 'one\n' });
  const shell = path.join(scratchFolder(), 'shell');
  fs.writeFileSync(shell, '#!/bin/sh\nread name; touch "$name"\n', { mode: 0o755 });
  const board = await open(team, { env: { SHELL: shell } });
  await board.waitFor('+1');
  await board.press('!', 'This is the worktree of task 1');
  await board.press(`visited${enter}`, '? keys');
  expect(fs.existsSync(path.join(worktree, 'visited'))).toBe(true);
});

test('a usage limit shows as a pause', async () => {
  const team = await teamProject(['One']);
  team.run(['run', '--jobs', 1, '--agent', 'claude'], { env: standIns([[{ limit: 3600 }]]).env });
  const board = await open(team);
  await board.press('5', /claude is paused until .*\d\d:\d\d: usage limit/);
});

test('the board opens on what agents did while it was closed', async () => {
  const team = await teamProject(['Works', 'Breaks']);
  const before = await open(team);
  await read();
  before.type('q');
  await before.exited;
  team.steps(2, 'touch half-done; exit 1');
  await team.work(['--land', 'auto', '--tries', 1]);

  const board = await open(team);
  expect(await board.waitFor('While you were away')).toMatch(/Stuck 1.*Breaks.*Landed 1.*Works/s);
});
