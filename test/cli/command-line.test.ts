import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { asking, expectRefused, outcomeOf, QUESTION, writeTasks } from '../helpers/commands.ts';
import { boardProject, emptyProject, writeFile } from '../helpers/project.ts';

const oneTask = () => writeTasks(boardProject(), { 1: {} });

test('global flags stand before, between or after the words of a command', async () => {
  const { folder } = oneTask();
  const args = ['--json', '--board', folder, 'history', '--actor=human', 'add', '--reason', 'add', 1, '--as', 'x'];
  const { task } = outcomeOf(await emptyProject().run(args));
  expect(task.history).toMatchObject([{ actor: 'human', reason: 'add' }]);
});

test('values arrive exactly as typed, dashes and quotes included', async () => {
  const project = boardProject();
  const { task } = await project.json(
    'add',
    '- item',
    '--desc',
    '- one\n- two',
    '--ac',
    '"quoted"',
    '--ac=--json',
    '--label',
    '-5',
  );
  expect(task).toMatchObject({
    title: '- item',
    body: '- one\n- two',
    labels: ['-5'],
    acceptance: [{ text: '"quoted"' }, { text: '--json' }],
  });
  expect(await project.text('add', '--', '--json')).toBe('#2 --json  [Todo]');
});

describe('a mistake', () => {
  test.each([
    ['shwo 1', '`agboard show`'],
    ['list', '`agboard ls`'],
    ['task create', '`agboard add`'],
    ['epic eidt API', '`agboard epic edit`'],
    ['ac', 'ac add, ac check'],
    ['ls --colum todo', '--column?'],
    ['add A --description B', '--desc?'],
    ['add A -label B', '--label?'],
    ['--borad x ls', '--board?'],
    ['show', "'#12'"],
    ['show twelve', 'a number'],
    ['add Two words', 'quotes'],
    ['history add 1 Words', 'history add 1 --reason'],
    ['ls --actor robot', 'human or ai'],
  ])('like `%s` is refused with %s', async (line, advice) => {
    const [{ reason }] = await expectRefused(oneTask(), 'invalid_argument', 2, line.split(' '));
    expect(reason).toContain(advice);
  });

  test('in the value of a flag is not guessed at', async () => {
    const flags = [['--desc', '--draft'], ['--draft=no'], ['--desc', 'One', '--desc', 'Two']];
    await expectRefused(oneTask(), 'invalid_argument', 2, ...flags.map((each) => ['add', 'A', ...each]));
  });
});

describe('long text', () => {
  const TEXT = '# 注文\n\n- `$HOME`, "quoted"\n---\nlast';
  const reasonOf = ({ task }) => task.history.at(-1).reason;

  test.each([
    ['add A', 'desc', ({ task }) => task.body],
    ['epic add API', 'document', ({ epic }) => epic.body],
    ['history add 1', 'reason', reasonOf],
    ['answer 1', 'text', ({ answer }) => answer.text],
  ])('`%s` takes --%s from stdin, and from a file as Windows saves it', async (line, flag, textOf) => {
    const [first, second] = [1, 2].map(() => writeTasks(boardProject(), { 1: asking() }));
    writeFile(path.join(second.folder, 'text.md'), `\ufeff${TEXT.replaceAll('\n', '\r\n')}\r\n`);
    const piped = outcomeOf(await first.run([...line.split(' '), `--${flag}`, '-', '--json'], { input: `${TEXT}\n` }));
    const filed = await second.json(...line.split(' '), `--${flag}-file`, 'text.md');
    expect([textOf(piped), textOf(filed)]).toEqual([TEXT, TEXT]);
  });

  test('a request can come from a file, with its reason on stdin', async () => {
    const project = oneTask();
    writeFile(path.join(project.folder, 'request.json'), JSON.stringify(QUESTION));
    const args = ['state', 1, 'pending', '--no-wait', '--request-json-file', 'request.json', '--reason', '-'];
    const outcome = outcomeOf(await project.run(args, { input: TEXT }));
    expect([outcome.task.pendingRequest.question, reasonOf(outcome)]).toEqual([QUESTION.question, TEXT]);
  });

  test('is refused when it is missing, not UTF-8, or given twice', async () => {
    const project = oneTask();
    writeFile(path.join(project.folder, 'latin.md'), Buffer.from('caf\xe9', 'latin1'));
    await expectRefused(project, 'file_error', 1, ['edit', 1, '--desc-file', 'missing.md']);
    await expectRefused(project, 'invalid_value', 2, ['edit', 1, '--desc-file', 'latin.md']);
    const twice = ['state', 1, 'pending', '--reason', '-', '--request-json', '-'];
    await expectRefused(project, 'invalid_argument', 2, ['edit', 1, '--desc', 'A', '--desc-file', 'latin.md'], twice);
  });
});

test('one word may list several IDs', async () => {
  const { tasks } = await writeTasks(boardProject(), { 1: {}, 2: {}, 3: {} }).json('archive', '1,', '#2, 3');
  expect(tasks.map(({ id }) => id)).toEqual([1, 2, 3]);
});

test.each(['--version', '-v', '-V'])('%s needs no board', async (flag) => {
  expect(await emptyProject().text(flag)).toBe(version);
});

test('agboard alone reads the flags of every command, and refuses mistakes as they do', async () => {
  const [here, other] = [boardProject(), writeTasks(boardProject(), { 7: {} })];
  const { tasks } = await here.json('--board', other.folder, `--board=${other.folder}`, '--as', '007');
  expect(tasks.map(({ id }) => id)).toEqual([7]);
  expect(await here.json('--version')).toEqual({ version });
  const mistakes = [['--nope'], ['--board='], ['--board', '-x'], ['--actor', 'cat'], ['--as', 'a', '--as', 'b']];
  await expectRefused(here, 'invalid_argument', 2, ...mistakes);
});
