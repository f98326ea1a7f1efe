// Real repositories with a board in them.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { registerMergeDriver } from '../../source/operations/merge-driver.ts';
import { resolveMerge } from '../../source/operations/resolve/resolve.ts';
import { addTask } from '../../source/operations/tasks/content.ts';
import { createBoard } from '../../source/store/create-board.ts';
import { readBoard } from '../../source/store/reading/read-board.ts';
import { loadTask } from '../../source/store/reading/read-items.ts';
import { COMMAND, emptyProject, PROJECT_ID, scratchFolder, sessionOf, writeFile } from './project.ts';

/** `unreachable` is a registered driver with no agboard on the PATH. */
export const DRIVERS = ['registered', 'absent', 'unreachable'];

function pathFor(driver) {
  const others = process.env.PATH.split(path.delimiter).filter((each) => !fs.existsSync(path.join(each, 'agboard')));
  if (driver !== 'registered') return others.join(path.delimiter);
  const folder = scratchFolder();
  const script = `#!/bin/sh\nexec "${process.execPath}" "${COMMAND}" "$@"\n`;
  fs.writeFileSync(path.join(folder, 'agboard'), script, { mode: 0o755 });
  return [folder, ...others].join(path.delimiter);
}

/** A project in `subfolder` of the checkout `top`. */
export function checkoutAt(top, { driver = 'absent', subfolder = '' } = {}) {
  const project = emptyProject(path.join(top, subfolder));
  const env = { ...process.env, PATH: pathFor(driver), GIT_EDITOR: 'true' };
  const spawn = (args) =>
    spawnSync('git', ['-c', 'maintenance.auto=false', ...args], { cwd: top, env, encoding: 'utf8' });
  const checkout = {
    ...project,
    top,
    driver,
    session: sessionOf(project),
    /** Whether git succeeded. */
    tryGit: (...args) => spawn(args).status === 0,
    git(...args) {
      const { status, stdout, stderr } = spawn(args);
      expect(status, `git ${args.join(' ')}: ${stdout}${stderr}`).toBe(0);
      return stdout.trimEnd();
    },
    save(message = 'Work') {
      checkout.git('add', '--all');
      checkout.git('commit', '-qm', message);
    },
    add: async (title, fields = {}) => (await addTask(checkout.session, { title, ...fields })).task.id,
    task: (id) => loadTask(project.root, id).value,
    edit: (file, from, to) => project.write(file, project.read(file).replace(from, to)),
    /** By ID, on a board that must have no problems. */
    async titles() {
      const { tasks, problems } = await readBoard(project.root);
      expect(problems).toEqual([]);
      return Object.fromEntries([...tasks].map(([id, { title }]) => [id, title]));
    },
    async resolve() {
      try {
        return await resolveMerge(project.root, project.folder);
      } finally {
        if (driver === 'absent') checkout.tryGit('config', '--remove-section', 'merge.agboard');
      }
    },
    /** The index, and the working files as they differ from it. */
    state: () =>
      ['ls-files --stage', 'diff', 'status --short', 'rev-parse HEAD'].map((line) => checkout.git(...line.split(' '))),
  };
  return checkout;
}

/** With a board that is not committed yet. */
export async function newRepository(options = {}) {
  const checkout = checkoutAt(scratchFolder(), options);
  checkout.git('init', '-qb', 'main');
  writeFile(path.join(checkout.top, 'code.txt'), 'code\n');
  await createBoard(checkout.folder, { id: PROJECT_ID, name: 'shop', createdAt: null });
  return checkout;
}

/** Clones of one bare repository, whose board has the tasks 1 One, 2 Two and 3 Three. */
export async function clones(options = {}, count = 2) {
  const first = await newRepository(options);
  for (const title of ['One', 'Two', 'Three']) await first.add(title, { body: 'first\nsecond' });
  first.save();
  const remote = scratchFolder();
  first.git('init', '-q', '--bare', '-b', 'main', remote);
  first.git('remote', 'add', 'origin', remote);
  first.git('push', '-qu', 'origin', 'main');
  const all = [first];
  while (all.length < count) {
    const top = scratchFolder();
    first.git('clone', '-q', remote, top);
    all.push(checkoutAt(top, options));
  }
  if (options.driver && options.driver !== 'absent') for (const { root } of all) await registerMergeDriver(root);
  return all;
}

export function publish(clone) {
  clone.save();
  clone.git('push', '-q');
}

/** Three ways to take in the other clone's last commit. Each says whether git got through by itself. */
export const WAYS = {
  merge: (clone) => clone.tryGit('pull', '--no-rebase'),
  rebase: (clone) => clone.tryGit('pull', '--rebase'),
  'cherry-pick': (clone) => clone.tryGit('fetch') && clone.tryGit('cherry-pick', 'origin/main'),
};

/** Resolves and carries on until git is through. Gives the first resolution. */
export async function finish(clone) {
  const resolutions = [];
  do {
    resolutions.push(await clone.resolve());
    expect(resolutions.at(-1).unsettled).toEqual([]);
    expect(resolutions.length).toBeLessThan(20);
  } while (!clone.tryGit(...resolutions.at(-1).next.split(' ').slice(1)));
  return resolutions[0];
}
