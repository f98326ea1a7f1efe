import { expect, test } from 'vitest';
import { asking, GUIDE_CARD, ids, writeTasks } from '../../helpers/commands.ts';
import { boardProject } from '../../helpers/project.ts';

/** A guide card in every lane and state, and one real task that no agent may take. */
function guidedBoard() {
  const project = boardProject();
  project.writeEpic('GUIDE');
  project.writeEpic('REAL');
  return writeTasks(project, {
    1: GUIDE_CARD,
    2: { ...GUIDE_CARD, epicId: 'GUIDE', taskStatus: 'doing' },
    3: { ...GUIDE_CARD, taskStatus: 'doing', agentStatus: 'running' },
    4: { ...GUIDE_CARD, ...asking() },
    5: { ...GUIDE_CARD, epicId: 'REAL', taskStatus: 'done' },
    6: { ...GUIDE_CARD, claimedBy: 'builder' },
    7: { epicId: 'REAL', assignee: 'human' },
  });
}

test('a guide card is in no part of the table or the hook', async () => {
  const project = guidedBoard();
  const options = ['--include-pending', '--include-done', 9];
  const { hookSpecificOutput } = await project.json('hook', '--agent', 'codex', ...options);
  const fromHook = JSON.parse(hookSpecificOutput.additionalContext.replace('AGBOARD_PROGRESS\n', ''));
  for (const table of [await project.json('progress', ...options), fromHook]) {
    expect(table).toMatchObject({ epics: [{ id: 'REAL', tasks: [{ id: 7 }] }], unassigned: [], pending: [], done: [] });
  }
});

test('a guide card is handed to no agent', async () => {
  const result = await guidedBoard().json('wait', '--until', 'task', '--idle-timeout', 1, '--as', 'builder');
  expect(result.kind).toBe('idle_timeout');
});

test('a guide card is still in the snapshot', async () => {
  expect(ids((await guidedBoard().json('snapshot')).tasks)).toEqual([1, 2, 3, 4, 5, 6, 7]);
});
