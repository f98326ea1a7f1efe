// After a change the hook looks only at the tasks that it could affect. That must never show in what it says.
import fs from 'node:fs';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { liveContext } from '../../../source/agents/hook/live/index.ts';
import { parseKnowledge } from '../../../source/agents/hook/live/knowledge.ts';
import { findClient } from '../../../source/clients/index.ts';
import { readBoard, readBoardSince } from '../../../source/store/reading/read-board.ts';
import { asking, EARLIER, writeTasks } from '../../helpers/commands.ts';
import { boardProject, SLOW } from '../../helpers/project.ts';

const id = fc.integer({ min: 1, max: 6 });
const fields = fc.record(
  {
    title: fc.constantFrom('One', 'Two'),
    epicId: fc.constantFrom('API', 'WEB', 'GONE'),
    dependsOn: fc.uniqueArray(id, { minLength: 1, maxLength: 2 }),
    taskStatus: fc.constantFrom('todo', 'doing', 'doing', 'done'),
    history: fc.constantFrom('Hurry', 'Wait').map((reason) => [{ at: EARLIER, actor: 'human', reason }]),
  },
  { requiredKeys: ['taskStatus'] },
);
const state = fc.constantFrom({}, {}, {}, asking(), { archivedAt: EARLIER }, { branch: 'work' }, { claimedBy: 'bo' });
const change = fc.oneof(
  { arbitrary: fc.tuple(fields, state).map((parts) => Object.assign({}, ...parts)), weight: 12 },
  fc.constantFrom('remove', 'break', 'epic'),
);

function apply(project, [taskId, what]) {
  if (what === 'remove') fs.rmSync(`${project.root}/tasks/${taskId}`, { recursive: true, force: true });
  else if (what === 'break') project.write(`tasks/${taskId}/TASK.md`, '---\ntitle: a: b\n---\n');
  else if (what === 'epic') project.write('epics/API/EPIC.md', `---\npriority: [${taskId}]\n---\n`);
  else project.writeTask(taskId, what);
}

test('a conversation that follows the changes hears what one that reads the whole board hears', SLOW, async () => {
  // The hook's deadline counts from the start of the process.
  const uptime = vi.spyOn(process, 'uptime').mockReturnValue(0);
  onTestFinished(() => uptime.mockRestore());
  const rounds = fc.array(fc.array(fc.tuple(id, change), { minLength: 1, maxLength: 2 }), { minLength: 12 });
  const property = fc.asyncProperty(rounds, fc.boolean(), async (steps, includePending) => {
    const project = writeTasks(boardProject(), { 1: { epicId: 'API' }, 3: { dependsOn: [1] }, 5: { dependsOn: [3] } });
    for (const epic of ['API', 'WEB']) project.writeEpic(epic);
    const request = { root: project.root, client: findClient('claude'), name: 'ann', options: { includePending } };
    const folder = `${project.root}/.local/conversations`;
    const fileOf = (sessionId) => `${folder}/${fs.readdirSync(folder).find((name) => name.includes(sessionId))}`;
    const hear = async (sessionId) => ({
      said: (await liveContext({ name: 'PostToolUse', sessionId }, request))?.replace(/"fetchedAt":"[^"]*"/, ''),
      knows: parseKnowledge(fs.readFileSync(fileOf(sessionId), 'utf8')),
    });
    for (const round of [[], ...steps]) {
      for (const step of round) apply(project, step);
      expect(await hear('following')).toEqual(await hear('whole'));
      // Without a version, it can't tell what has changed.
      fs.writeFileSync(fileOf('whole'), fs.readFileSync(fileOf('whole'), 'utf8').replace(/^.*/, ''));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 25, endOnFailure: true });
});

test('the index knows which tasks changed after a version, until more than tasks change', async () => {
  const project = writeTasks(boardProject(), { 1: {}, 2: {}, 3: {}, 4: {} });
  const { version } = await readBoard(project.root);
  const since = async () => {
    // The store keeps only the latest board in memory, so the next read is from the disk.
    await readBoard(boardProject().root);
    return [...(await readBoardSince(project.root, version, () => [])).open.keys()];
  };
  project.writeTask(2, { title: 'Changed' });
  expect(await since()).toEqual([2]);
  project.writeTask(5, { dependsOn: [4] });
  expect(await since()).toEqual([2, 4, 5]);
  project.writeEpic('API');
  expect(await since()).toEqual([1, 2, 3, 4, 5]);
});
