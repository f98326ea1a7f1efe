import { expect, test } from 'vitest';
import { answer, ask } from '../../../source/model/rules/decisions.ts';
import { endTry, followChoice } from '../../../source/model/rules/tries.ts';
import { agent, person, taskWith } from '../../helpers/rules.ts';

const fail = (task) => endTry(task, agent, { historyLength: 0, ending: 'exited', isCleanExit: true }).task;
const asked = fail(fail(taskWith()));
const choose = (task, choiceId) => followChoice(answer(task, person, { choiceId }), person);

test('the choice after two failed tries is followed, whatever the wording', () => {
  const reworded = { ...asked, history: [], pendingRequest: { ...asked.pendingRequest, question: 'Und nun?' } };
  expect(choose(reworded, 'human').assignee).toBe('human');
  expect(choose(reworded, 'draft').isDraft).toBe(true);
});

test('so is one that an earlier release asked, without a topic', () => {
  const { topic, ...pendingRequest } = asked.pendingRequest;
  expect(choose({ ...asked, pendingRequest }, 'human').assignee).toBe('human');
});

test("an agent's own question in the same words changes nothing", () => {
  const { question, choices } = asked.pendingRequest;
  expect(choose(ask(taskWith(), agent, { question, choices }), 'human').assignee).toBe('ai');
});
