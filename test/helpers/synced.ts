// Clones that share a board through its own branch on a bare repository.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { claimTask } from '../../source/operations/claims/claims.ts';
import { joinBoard, startSyncing } from '../../source/operations/sync/moving.ts';
import { syncNow } from '../../source/operations/sync/sync.ts';
import { addTask } from '../../source/operations/tasks/content.ts';
import { readBoard } from '../../source/store/reading/read-board.ts';
import { loadTask } from '../../source/store/reading/read-items.ts';
import { scratchFolder, sessionOf, writeFile } from './project.ts';
import { checkoutAt, clones } from './repositories.ts';

/** A checkout whose helpers reach the synced board. Its commands start no sync in the background. */
export function syncedAt(top) {
  const checkout = checkoutAt(top);
  const root = path.join(fs.realpathSync(top), '.git/agboard');
  const remote = checkout.git('remote', 'get-url', 'origin');
  checkout.env.AGBOARD_SYNC = 'manual';
  const clone = {
    ...checkout,
    root,
    remote,
    session: sessionOf({ root }),
    agent: (name) => sessionOf({ root }, 'ai', name),
    claim: (name, request) => claimTask(clone.agent(name), request),
    add: (title, fields = {}) => addTask(clone.session, { title, ...fields }),
    task: (id) => loadTask(root, id).value,
    read: (file) => fs.readFileSync(path.join(root, file), 'utf8'),
    write: (file, content) => writeFile(path.join(root, file), content),
    edit: (file, from, to) => clone.write(file, clone.read(file).replace(from, to)),
    sync: () => syncNow(root, { cwd: top }),
    goOffline: () => checkout.git('remote', 'set-url', 'origin', `${remote}-away`),
    goOnline: () => checkout.git('remote', 'set-url', 'origin', remote),
    async titles() {
      const { tasks, problems } = await readBoard(root);
      expect(problems).toEqual([]);
      return Object.fromEntries([...tasks].map(([id, { title }]) => [id, title]));
    },
    /** Every live file with its content. */
    files: () =>
      Object.fromEntries(
        fs
          .readdirSync(root, { recursive: true })
          .filter((file) => !file.startsWith('.local') && fs.statSync(path.join(root, file)).isFile())
          .map((file) => [file, clone.read(file)]),
      ),
  };
  return clone;
}

export function freshClone(of, ...options) {
  const top = scratchFolder();
  of.git('clone', '-q', ...options, `file://${of.remote}`, top);
  return syncedAt(top);
}

export function setRemoteHook(clone, name, script) {
  fs.mkdirSync(path.join(clone.remote, 'hooks'), { recursive: true });
  fs.writeFileSync(path.join(clone.remote, 'hooks', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

/** The board has the tasks 1 One, 2 Two and 3 Three. The remote refuses every push to main. */
export async function syncedClones(count = 2) {
  const [origin] = await clones({}, 1);
  await startSyncing(origin.root);
  origin.save('Move the board');
  origin.git('push', '-q');
  const all = [syncedAt(origin.top)];
  setRemoteHook(all[0], 'update', '[ "$1" != refs/heads/main ]');
  while (all.length < count) {
    all.push(freshClone(all[0]));
    await joinBoard(all.at(-1).top, undefined);
  }
  return all;
}

/** Syncs until all have heard from all, and checks that they have the same files. */
export async function converge(all) {
  for (const clone of [...all, ...all.slice(0, -1)])
    expect(await clone.sync()).toMatchObject({ ahead: 0, error: null });
  for (const clone of all.slice(1)) expect(clone.files()).toEqual(all[0].files());
}
