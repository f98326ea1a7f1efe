import fs from 'node:fs';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { boardProject, markdown, SLOW } from '../../helpers/project.ts';
import { eventually, preloading, startChild } from '../helpers/processes.ts';

/** The system gives that many watches and no more. The first try leaves a file named `is-watching` in the project. */
const watchLimit = ({ folder }, count) =>
  preloading(`const real = fs.watch; let left = ${count};
    fs.watch = (...args) => {
      fs.writeFileSync(${JSON.stringify(`${folder}/is-watching`)}, '');
      if (left-- <= 0) throw failure('ENOSPC');
      return real(...args);
    };`);

const isWatching = ({ folder }) => eventually(() => fs.accessSync(`${folder}/is-watching`));

// Each wait is shorter than the watcher's slow safety net, which therefore can't be what passes these.
describe.each([
  ['with file events', Infinity],
  ['with no watches left', 0],
  ['when the watches run out partway', 2],
])('%s', (_name, watches) => {
  async function follow(project) {
    const { lines } = startChild(['follow', project.root], watchLimit(project, watches));
    await isWatching(project);
    return (line) => eventually(() => expect(lines.at(-1)).toBe(line));
  }

  test('a file that is replaced again and again, or saved in place, is seen each time', async () => {
    const project = boardProject();
    const sees = await follow(project);
    project.writeTask(1);
    await sees('Task 1');
    for (const title of ['A', 'B', 'C']) {
      project.write('tasks/1/.saving', markdown({ title }));
      fs.renameSync(`${project.root}/tasks/1/.saving`, `${project.root}/tasks/1/TASK.md`);
      await sees(title);
    }
    project.writeTask(1, { title: 'D' });
    await sees('D');
  });

  test('changes are seen after a checkout recreates tasks/, or the whole board', SLOW, async () => {
    const project = boardProject();
    const git = (...args) => execa('git', args, { cwd: project.folder });
    project.writeTask(1);
    await git('init');
    await git('add', '.');
    const sees = await follow(project);
    for (const [folder, whileGone] of [
      ['tasks', ''],
      ['tasks', undefined],
      ['', 'project_not_found'],
      ['', undefined],
    ]) {
      project.writeTask(1, { title: 'Edited' });
      await sees('Edited');
      fs.rmSync(`${project.root}/${folder}`, { recursive: true, maxRetries: 5 });
      if (whileGone !== undefined) await sees(whileGone);
      await git('checkout', '--', '.');
      await sees('Task 1');
    }
    project.writeTask(1, { title: 'Last' });
    await sees('Last');
  });

  test('a wait returns for a change by an editor', async () => {
    const project = boardProject();
    project.writeTask(1);
    const { cursor } = await project.json('snapshot');
    const wait = project.run(['wait', '--after', cursor, '--json'], {
      env: watchLimit(project, watches),
      timeout: 25_000,
    });
    await isWatching(project);
    project.writeTask(1, { title: 'Edited' });
    expect(JSON.parse((await wait).stdout).tasks).toMatchObject([{ title: 'Edited' }]);
  });
});

test('a change is seen even when the system dropped its event in a flood of others', async () => {
  const project = boardProject();
  for (const id of [1, 2]) project.writeTask(id);
  const follower = startChild(['follow', project.root]);
  project.writeTask(2, { title: 'Watched' });
  await eventually(() => expect(follower.lines.at(-1)).toBe('Task 1,Watched'));
  project.writeTask(2, { title: 'Again' });
  await eventually(() => expect(follower.lines.at(-1)).toBe('Task 1,Again'));

  follower.signal('SIGSTOP');
  // Two files in turn, because the system folds equal events into one.
  const files = ['a', 'b'].map((name) => fs.openSync(`${project.root}/tasks/1/.${name}`, 'w'));
  for (let count = 0; count < 20_000; count++) fs.writeSync(files[count % 2], '.', 0);
  for (const file of files) fs.closeSync(file);
  project.writeTask(2, { title: 'Dropped' });
  follower.signal('SIGCONT');
  await eventually(() => expect(follower.lines.at(-1)).toBe('Task 1,Dropped'));
});
