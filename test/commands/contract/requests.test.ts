import { expect, test } from 'vitest';
import { expectRefused, outcomeOf, QUESTION, TIME, WIDE, writeTasks } from '../../helpers/commands.ts';
import { boardProject } from '../../helpers/project.ts';

const ask = (changes, id = 1) => [
  'state',
  id,
  'pending',
  '--no-wait',
  '--request-json',
  JSON.stringify({ ...QUESTION, ...changes }),
];
const choices = (count) => Array.from({ length: count }, (_, index) => ({ id: `c${index}`, label: `Choice ${index}` }));
const withChoice = (choice) => ({
  choices: [
    { id: 'a', label: 'A', ...choice },
    { id: 'b', label: 'B' },
  ],
});
const oneTask = () => writeTasks(boardProject(), { 1: {} });

test('a request at its limits is stored exactly', async () => {
  const requests = [
    { question: '?', choices: choices(2) },
    { question: WIDE.repeat(2000), choices: choices(10), recommendedChoiceId: 'c9' },
    withChoice({ id: 'Az09_-'.padEnd(64, 'x'), label: WIDE.repeat(200) }),
    { question: ' Two lines:\n- and "quotes" # too\n', ...withChoice({ id: '007', label: 'no' }) },
  ];
  await Promise.all(
    requests.map(async (request) => {
      const project = oneTask();
      await project.json(...ask(request));
      const { task } = await project.json('show', 1);
      expect(task.pendingRequest).toEqual({ ...QUESTION, ...request, askedAt: TIME });
    }),
  );
});

test.each([
  ['question', ['', WIDE.repeat(2001), 'x'.repeat(2001), 7, undefined].map((question) => ({ question }))],
  ['choices', [choices(1), choices(11), 'yes', ['a', 'b'], undefined].map((list) => ({ choices: list }))],
  ['id', ['', 'x'.repeat(65), 'a b', 'é', 'a\n', 1, 'b'].map((id) => withChoice({ id }))],
  ['label', ['', WIDE.repeat(201), undefined].map((label) => withChoice({ label }))],
  ['recommendedChoiceId', [{ recommendedChoiceId: 'other' }]],
  ['wait', [{ wait: true }, { wait: { seconds: 5 } }]],
  ['timeoutSeconds', [0, 86_401, 1.5, '5'].map((timeoutSeconds) => ({ wait: { timeoutSeconds } }))],
  ['options', [{ options: [] }]],
])('a request with a bad %s is refused by that name, and changes nothing', async (field, requests) => {
  const errors = await expectRefused(oneTask(), 'invalid_value', 2, ...requests.map((request) => ask(request)));
  for (const { message } of errors) expect(message).toContain(field);
});

test('a request must be there, be JSON and go with pending', async () => {
  await expectRefused(
    oneTask(),
    'invalid_argument',
    2,
    ['state', 1, 'pending'],
    ['state', 1, 'pending', '--request-json', '{question'],
    ['state', 1, 'idle', '--request-json', JSON.stringify(QUESTION)],
  );
});

test('--no-wait goes with every form of wait but a number', async () => {
  for (const wait of [{}, null, { timeoutSeconds: null }]) {
    expect(Object.keys(await oneTask().json(...ask({ wait })))).toEqual(['task']);
  }
  await expectRefused(oneTask(), 'invalid_argument', 2, ask({ wait: { timeoutSeconds: 5 } }));
});

test('a request can come on stdin, and the output is JSON without --json, errors too', async () => {
  const project = oneTask();
  const send = async (id) =>
    outcomeOf(
      await project.run(['state', id, 'pending', '--no-wait', '--request-json', '-'], {
        input: JSON.stringify(QUESTION),
      }),
    );
  expect(await send(1)).toMatchObject({
    task: {
      taskStatus: 'todo',
      agentStatus: 'pending',
      pendingRequest: QUESTION,
      pendingRequestId: expect.any(String),
    },
    exitCode: 0,
  });
  expect(await send(2)).toMatchObject({ code: 'task_not_found', exitCode: 3 });
});
