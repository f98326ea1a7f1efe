import { expect, test } from 'vitest';
import { EXIT_CODES } from '../../../source/model/errors.ts';
import { asking, BROKEN_TASK, conditions, EARLIER, expectRefused, writeTasks } from '../../helpers/commands.ts';
import { boardProject, PERSON } from '../../helpers/project.ts';

/** Task 10 is ticked in its file, so any write at all would show. */
function busyBoard() {
  const project = boardProject();
  project.writeEpic('API');
  project.write('tasks/9/TASK.md', BROKEN_TASK);
  return writeTasks(project, {
    1: { epicId: 'API', acceptance: conditions(false) },
    2: { archivedAt: EARLIER },
    3: { isDraft: true },
    4: { taskStatus: 'done' },
    5: { taskStatus: 'doing', agentStatus: 'running', claimedBy: 'another' },
    6: { dependsOn: [1] },
    7: { assignee: 'human', taskStatus: 'doing' },
    8: asking(),
    10: { acceptance: conditions(true) },
  });
}

test.each([
  ['task_archived', 1, ['mv', 2, 'doing']],
  ['task_is_draft', 1, ['edit', 3, '--no-draft']],
  ['task_is_done', 1, ['mv', 4, 'todo']],
  ['task_claimed', 1, ['mv', 5, 'todo', '--as', 'builder']],
  ['task_blocked', 1, ['claim', 6]],
  ['human_only', 1, ['rm', 1, '--yes']],
  ['invalid_state_for_column', 1, ['state', 1, 'running']],
  ['request_changed', 1, ['answer', 8, 'keep', '--request', 'older']],
  ['epic_not_found', 1, ['add', 'A title', '--epic', 'OTHER']],
  ['epic_id_taken', 1, ['epic', 'add', 'api']],
  ['epic_in_use', 1, ['epic', 'rm', 'API', ...PERSON]],
  ['confirmation_required', 1, ['rm', 1, ...PERSON]],
  ['file_invalid', 1, ['mv', 9, 'doing']],
  ['file_error', 1, ['attachment', 'add', 1, '--file', 'missing.png']],
  ['cursor_invalid', 1, ['wait', '--after', 'yesterday']],
  ['wait_timeout', 1, ['wait', '--until', 'answer', '--task', 8, '--timeout', 1]],
  ['invalid_argument', 2, ['mv', 1]],
  ['invalid_value', 2, ['mv', 1, 'sideways']],
  ['invalid_state_for_assignee', 2, ['state', 7, 'running']],
  ['acceptance_unmet', 2, ['mv', 1, 'done']],
  ['request_choice_unknown', 2, ['answer', 8, 'other']],
  ['dependency_cycle', 2, ['edit', 1, '--depends-on', 6]],
  ['task_not_found', 3, ['mv', 99, 'doing']],
  ['project_not_found', 4, ['add', 'A title', '--board', 'nowhere']],
])('%s exits %i and changes no byte', async (code, exitCode, args) => {
  await expectRefused(busyBoard(), code, exitCode, args);
});

test.each([
  ['format_unsupported', { formatVersion: 2 }],
  ['board_unavailable', { id: 'not-hex' }],
])('%s exits 1, for reading and for writing', async (code, settings) => {
  const project = writeTasks(boardProject(settings), { 1: {} });
  await expectRefused(project, code, 1, ['ls'], ['show', 1], ['add', 'A title'], ['project', 'rename', 'other']);
});

test('the codes that need a stuck writer or a failing git exit 1', () => {
  expect(EXIT_CODES).toMatchObject({ database_busy: 1, git_failed: 1 });
});

test('an error is one JSON document on stderr, usage errors included', async () => {
  for (const args of [['show', 99], ['nonsense'], ['ls', '--nonsense']]) {
    const { stdout, stderr } = await boardProject().run(['--json', ...args]);
    const text = expect.any(String);
    expect([stdout, JSON.parse(stderr)]).toEqual(['', { error: { code: text, message: text, reason: text } }]);
  }
});

test('without --json it is text on stderr, with the same exit code', async () => {
  expect(await boardProject().run(['show', 99])).toMatchObject({
    stdout: '',
    stderr: 'agboard: There is no task 99. (task_not_found)\nList the tasks with `agboard ls`.',
    exitCode: 3,
  });
});
