// From an idea to landed commits on the built board, in a real pseudo-terminal.
import { expect, test } from 'vitest';
import { listRunners } from '../../source/operations/team/agents.ts';
import { open, read } from '../helpers/open-board.ts';
import { ASKS, FORM, MAIL, planOf, prints, RULES } from '../helpers/plans.ts';
import { PERSON } from '../helpers/project.ts';
import { teamProject, until } from '../helpers/team.ts';
import { KEYS } from '../helpers/terminal.mjs';

const { enter, tab, right } = KEYS;

/** With no client on the PATH, the forms ask for a command. */
const openWithoutClients = (team) => open(team, { env: { PATH: `${team.notes}:/usr/bin:/bin` } });

test('an empty board goes through a goal, a question, a revision and approval to landed commits', async () => {
  const team = await teamProject([]);
  const log = { key: 'log', title: 'Log each use' };
  // The start that is refused uses up the first ID.
  const rules = { ...RULES, acceptance: [{ text: 'It is there', check: 'test -e file-3' }] };
  team.steps(2, prints(ASKS), prints(planOf(rules, FORM, MAIL)), prints(planOf(rules, FORM, MAIL, log)));
  team.everyStep('touch file-$AGBOARD_TASK; agboard ac check $AGBOARD_TASK AC-1; finish');
  const board = await openWithoutClients(team);
  await board.waitFor('Welcome');
  await board.press('n', 'Press P');
  await board.press('P', 'Plan from a goal');
  await board.press(`Let shoppers use coupons${tab}nothing-here${enter}`, "can't be started");
  await board.press(`${KEYS.ctrl('u')}${team.agent.slice(1).join(' ')}${enter}`, 'Keep the old orders?');
  await read();
  await board.press(`2${enter}`, /Wave 1.*\$ test -e file-3/s);

  await board.press(enter, 'x drop');
  await board.press('i', 'Edit task');
  await board.press(` first${enter}`, 'Edited task');
  await board.press('jx', 'Archived task');
  await board.press('b', 'Revise the plan');
  await board.press(`Log it too${enter}`, /Wave 1.*Log each use/s);
  await read();
  await board.press('y', 'Start a team');
  await board.press(`${tab.repeat(5)}${right}${enter}`, 'The team has started');

  await until(() =>
    expect(team.subjects().sort()).toEqual(['Add the rules first', 'Begin', 'Log each use', 'Send a mail']),
  );
  expect(listRunners(team.root)).toHaveLength(1);
  expect(await board.press(`3j${enter}${enter}`, '╭ Task 2')).not.toContain('needs your sign-off');
}, 120_000);

test('y approves no command before it has been on the screen', async () => {
  const team = await teamProject([]);
  const tasks = Array.from({ length: 15 }, (_, index) => ({
    title: `Part ${index}`,
    acceptance: [{ text: 'Works', check: `echo part-${index}` }],
  }));
  team.everyStep(prints(planOf(...tasks)));
  await team.run(['plan', ...PERSON, 'Parts', ...team.agent]);
  const board = await openWithoutClients(team);
  await board.press('3', 'Proposal');
  await board.press('y', 'Read the plan and its commands');
  await read();
  await board.press('y', 'There is more to read');
  expect(team.task(2).isDraft).toBe(true);
  await board.press('y', 'echo part-14');
  await board.press('y', 'Start a team');
  expect(team.task(2).isDraft).toBeFalsy();
});
