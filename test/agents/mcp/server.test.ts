import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { showTask } from '../../../source/operations/reading/show.ts';
import { boardProject, COMMAND, emptyProject, PERSON } from '../../helpers/project.ts';
import { newRepository } from '../../helpers/repositories.ts';

const QUESTION = {
  question: 'Old orders?',
  choices: [
    { id: 'keep', label: 'Keep' },
    { id: 'drop', label: 'Drop' },
  ],
};

async function connect(project, ...flags) {
  const client = new Client({ name: 'test', version: '1' });
  const args = [COMMAND, 'mcp', '--as', 'builder', ...flags];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: project.folder, env: project.env }),
  );
  onTestFinished(() => client.close());
  async function call(name, input) {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    const value = JSON.parse(content[0].text);
    expect(isError).toBe('error' in value);
    return value;
  }
  return { client, call };
}

test('nine tools, in under 6 KB', async () => {
  const { tools } = await (await connect(boardProject())).client.listTools();
  expect(tools).toHaveLength(9);
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThan(6000);
  expect(tools.find(({ name }) => name === 'add_task').inputSchema).toMatchObject({
    required: ['title'],
    properties: { assignee: { enum: ['ai', 'human'] } },
  });
});

test('a plan is added in one call, or not at all', async () => {
  const { call } = await connect(boardProject());
  const tasks = [
    { key: 'a', title: 'First', isDraft: true },
    { title: 'Second', dependsOn: ['a'] },
  ];
  expect((await call('add_tasks', { tasks: [...tasks, { title: 'Third', dependsOn: ['b'] }] })).error.message).toMatch(
    /^Item 3/,
  );
  expect((await call('add_tasks', { tasks })).tasks).toMatchObject([
    { id: 1, isDraft: true },
    { id: 2, dependsOn: [1] },
  ]);
});

test('every tool says that it needs no approval', async () => {
  const { tools } = await (await connect(boardProject())).client.listTools();
  for (const { annotations } of tools)
    expect(annotations).toMatchObject({ destructiveHint: false, openWorldHint: false });
});

test('numbers may come as text, and optional values as blanks', async () => {
  const project = boardProject();
  project.writeTask(1, { taskStatus: 'done' });
  const { call } = await connect(project);
  const blanks = { body: null, epicId: '', assignee: '', labels: null, review: '' };
  expect(
    await call('add_task', { ...blanks, title: 'Two', dependsOn: ['1'], isDraft: 'false', acceptance: ['Works'] }),
  ).toMatchObject({
    task: { id: 2, dependsOn: [1], epicId: null, isDraft: false },
  });
  expect((await call('list_tasks', { lane: '', state: null, epic: '', text: '', labels: [], offset: '0' })).total).toBe(
    2,
  );
  expect((await call('claim_task', { id: '', waitSeconds: null })).task.id).toBe(2);
  await call('ask_question', { id: '2', ...QUESTION, recommendedChoiceId: '', waitSeconds: '0' });
  await call('answer_question', { id: '2', choiceId: 'keep', text: '', requestId: '' });
  const resumed = await call('ask_question', { id: '2', question: '', choices: [], recommendedChoiceId: null });
  expect(resumed.answer.choiceId).toBe('keep');
  const checked = await call('update_task', { id: '2', action: 'check', conditions: [1], text: '', lane: null });
  expect(checked.task.taskStatus).toBe('done');
  const tasks = [
    { ...blanks, key: '', title: 'Three', dependsOn: [1] },
    { title: 'Four', dependsOn: ['2'] },
  ];
  expect((await call('add_tasks', { tasks })).tasks).toMatchObject([{ dependsOn: [1] }, { dependsOn: [2] }]);
  for (const id of ['', null, 'one', '1.5', '0x1', '-1'])
    expect((await call('show_task', { id })).error.message).toContain('id must be a task ID');
  expect((await call('show_task', { id: 1, colour: null })).error.message).toContain('unknown key colour');
});

test('a blank clears a key in an edit, but not when it is one of many fillers', async () => {
  const project = boardProject();
  project.writeEpic('ORDERS');
  project.writeTask(1, { epicId: 'ORDERS' }, 'The plan');
  const { call } = await connect(project);
  await call('edit_task', { id: '1', title: 'Renamed', body: '', epicId: null, assignee: null, addLabels: [] });
  await call('edit_task', { id: 1, body: '', addLabels: ['ui'], removeLabels: [''] });
  expect(await showTask(project.root, 1)).toMatchObject({ title: 'Renamed', body: 'The plan', epicId: 'ORDERS' });
  await call('edit_task', { id: 1, body: '', epicId: null });
  expect(await showTask(project.root, 1)).toMatchObject({ body: '', epicId: null });
});

test('claim, ask, answer and finish', async () => {
  const project = boardProject();
  project.writeEpic('ORDERS', {}, 'The plan');
  const { call } = await connect(project);
  await call('add_task', { title: 'Migrate', body: 'All of them', epicId: 'ORDERS', acceptance: ['Counts match'] });
  expect(await call('claim_task', {})).toMatchObject({ kind: 'task', task: { id: 1, claimedBy: 'builder' } });
  expect(await call('show_task', { id: 1 })).toMatchObject({
    task: { body: 'All of them' },
    epic: { body: 'The plan' },
  });

  const asked = await call('ask_question', { id: 1, ...QUESTION, waitSeconds: 1 });
  expect(asked).toMatchObject({ task: { agentStatus: 'pending' }, answer: null });
  const resumed = call('ask_question', { id: 1 });
  await project.json('answer', 1, 'keep', ...PERSON);
  const answer = { actor: 'human', choiceId: 'keep', choiceLabel: 'Keep', text: null };
  expect((await resumed).answer).toEqual(answer);
  expect((await call('ask_question', { id: 1, ...QUESTION })).answer).toEqual(answer);

  await call('claim_task', { id: 1 });
  await call('update_task', { id: 1, action: 'note', text: '412 orders on both sides' });
  expect((await call('update_task', { id: 1, action: 'check', conditions: ['1'] })).task.taskStatus).toBe('done');
  const { history } = await showTask(project.root, 1);
  expect(history.map(({ kind }) => kind)).toEqual([
    'create',
    'claim',
    'ask',
    'answer',
    'claim',
    undefined,
    'ac',
    'finish',
  ]);
  expect(history.at(-1)).toMatchObject({ actor: 'ai', by: 'builder' });
  expect(await call('claim_task', {})).toEqual({ kind: 'none' });
});

test('an answer given in conversation reaches a call that is waiting', async () => {
  const project = boardProject();
  project.writeTask(1);
  const { call } = await connect(project);
  const waiting = call('ask_question', { id: 1, ...QUESTION });
  await vi.waitFor(async () => expect((await showTask(project.root, 1)).agentStatus).toBe('pending'), 30_000);
  expect((await call('answer_question', { id: 1, text: 'Neither' })).answer.text).toBe('Neither');
  expect((await waiting).answer.text).toBe('Neither');
});

test('waiting for a task, and the other changes to one', async () => {
  const { call } = await connect(boardProject());
  const update = async (input) => (await call('update_task', { id: 1, ...input })).task;
  const waiting = call('claim_task', { waitSeconds: 50 });
  await call('add_task', { title: 'Late' });
  expect((await waiting).task.id).toBe(1);
  expect((await call('edit_task', { id: 1, addLabels: ['ui'] })).task.labels).toEqual(['ui']);
  await update({ action: 'add_conditions', conditions: ['One', 'Two'] });
  await update({ action: 'check', conditions: ['AC-1'] });
  expect((await update({ action: 'uncheck', conditions: ['AC-1'] })).acceptance).toMatchObject([
    { done: false },
    { text: 'Two' },
  ]);
  expect((await update({ action: 'release' })).claimedBy).toBe(null);
  expect((await update({ action: 'move', lane: 'todo' })).taskStatus).toBe('todo');
});

test('a long list comes in pages, and can be filtered and searched', async () => {
  const project = boardProject();
  for (let id = 1; id <= 52; id++) project.writeTask(id, { isDraft: id > 2 }, id % 50 === 2 ? 'Coupon codes' : '');
  const { call } = await connect(project);
  expect(await call('list_tasks', {})).toMatchObject({ tasks: { length: 50 }, total: 52, nextOffset: 50 });
  expect(await call('list_tasks', { offset: 50 })).toEqual({
    tasks: [expect.anything(), expect.anything()],
    total: 52,
    problems: [],
  });
  expect((await call('list_tasks', { ready: true, text: 'coupon' })).tasks).toMatchObject([
    { id: 2, match: 'Coupon codes' },
  ]);
});

test("refusals are the commands' own, the actor is always ai, and nothing changes", async () => {
  const project = boardProject();
  project.writeTask(1, { review: true, acceptance: ['Works'] });
  project.writeTask(2, { taskStatus: 'doing', agentStatus: 'running', claimedBy: 'rival' });
  const before = project.readTask(1);
  const { call, client } = await connect(project, ...PERSON);
  for (const [tool, input, code, message] of [
    ['edit_task', { id: 1, review: false }, 'human_only', 'Only a person'],
    ['update_task', { id: 1, action: 'move', lane: 'done' }, 'acceptance_unmet', 'AC-1'],
    ['claim_task', { id: 2 }, 'task_claimed', 'rival'],
    ['show_task', { id: 9 }, 'task_not_found', '9'],
    ['show_task', {}, 'invalid_value', 'id must be a task ID'],
    ['edit_task', { id: 1, description: 'Lost?' }, 'invalid_value', 'unknown key description'],
    ['update_task', { id: 1, action: 'note' }, 'invalid_argument', 'needs text'],
    ['update_task', { id: 1, action: 'check', conditions: ['1'], text: 'Lost?' }, 'invalid_argument', 'takes no text'],
    ['ask_question', { id: 1, question: 'Well?' }, 'invalid_value', 'choices'],
    ['ask_question', { id: 1, ...QUESTION, waitSeconds: 51 }, 'invalid_value', '0 to 50'],
  ]) {
    expect((await call(tool, input)).error).toMatchObject({ code, message: expect.stringContaining(message) });
  }
  await expect(client.callTool({ name: 'rm' })).rejects.toThrow('no tool rm');
  expect(project.readTask(1)).toBe(before);
});

test.each([
  [[], 'codex-0d0be6'],
  [['--as', 'night'], 'night'],
])("with %j, a claim from Codex is made as %s, the name in that agent's shell", async (flags, claimedBy) => {
  const project = boardProject();
  project.writeTask(1);
  const params = { name: 'claim_task', _meta: { threadId: '01a2adcb-cf39-7192-bfeb-f671cb0d0be6' } };
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`;
  await project.run(['mcp', ...flags], { input });
  expect(await showTask(project.root, 1)).toMatchObject({ claimedBy });
});

test('it starts without a board, and finds one that is made later', async () => {
  const project = emptyProject();
  const { call } = await connect(project);
  expect((await call('list_tasks', {})).error.code).toBe('folder_unbound');
  project.writeBoard();
  expect((await call('list_tasks', {})).total).toBe(0);
});

test('when stdin ends, a write still replies and a wait ends; a line that is no JSON is passed over', async () => {
  const project = boardProject();
  const request = (id, name, input) =>
    JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: input } });
  const lines = [
    'oops',
    request(1, 'claim_task', { waitSeconds: 50 }),
    request(2, 'add_task', { title: 'Kept', isDraft: true }),
  ];
  const { stdout, exitCode } = await project.run(['mcp'], { input: `${lines.join('\n')}\n` });
  expect(exitCode).toBe(0);
  const replies = stdout.split('\n').map((line) => JSON.parse(line));
  expect(replies.find(({ id }) => id === 1).result).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('end of stdin') }],
  });
  expect(replies.find(({ id }) => id === 2).result.content[0].text).toContain('Kept');
});

test('an ID may be written "#1", and a condition that is only an ID gets a notice', async () => {
  const project = boardProject();
  project.writeTask(1);
  const { call } = await connect(project);
  expect((await call('show_task', { id: '#1' })).task.id).toBe(1);
  expect((await call('add_task', { title: 'Next', dependsOn: ['#1'] })).task.dependsOn).toEqual([1]);
  const add = (text) => call('update_task', { id: '#1', action: 'add_conditions', conditions: [text] });
  expect(await add('Works')).not.toHaveProperty('notice');
  expect((await add('AC-1')).notice).toContain('The action check ticks');
});

test('no tool writes while git is stopped in the checkout', async () => {
  const repository = await newRepository();
  repository.save();
  repository.git('bisect', 'start');
  const { call } = await connect(repository);
  expect((await call('add_task', { title: 'One' })).error.code).toBe('board_unavailable');
});
