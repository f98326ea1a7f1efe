// Tells which of the board's folders may have changed. A hint only: readers check the files themselves.

import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { BOARD_FILE } from '../../model/board.ts';
import { tryOr } from '../../model/errors.ts';
import { isMissing } from '../files.ts';

/** `folder` is like `tasks/12`, or undefined when anything may have changed. */
type Listener = (folder?: string) => void;

const PARENTS = ['tasks', 'epics'];
/** Catches what file events miss: an overflowed queue, or a network file system. */
const SAFETY_NET_MS = 30_000;
const POLL_MS = 500;
const WATCHES_A_TURN = 200;
/** Linux silently drops events when 16,384 are waiting, as after a large checkout. */
const EVENTS_BETWEEN_RESTARTS = 16_000;

/** These systems watch a whole tree with one handle. On Windows, a handle on each folder would also block renaming it. */
const watchesTrees = (): boolean => process.platform === 'darwin' || process.platform === 'win32';

/** Watches folders, not files, since a write replaces the file. Gives the function that stops it. */
export function watchBoard(root: string, onChange: Listener): () => void {
  const watchers = new Map<string, fs.FSWatcher>();
  let generation = 0;
  let timer: NodeJS.Timeout | undefined;
  let restartTimer: NodeJS.Timeout | undefined;
  let isPolling = false;
  let events = 0;

  function schedule(action: () => void, delay: number): void {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function tick(): void {
    schedule(watchers.has('') ? tick : restart, isPolling ? POLL_MS : SAFETY_NET_MS);
    onChange();
  }

  function fallBackToPolling(): void {
    if (isPolling) return;
    isPolling = true;
    schedule(tick, POLL_MS);
    // The user's other programs need watches too.
    for (const folder of watchers.keys()) if (folder.includes('/')) unwatch(folder);
  }

  function restartSoon(): void {
    restartTimer ??= setTimeout(restart, 10);
  }

  function unwatch(folder: string): void {
    watchers.get(folder)?.close();
    watchers.delete(folder);
  }

  function watch(folder: string, onEvent: (name: string | null) => void): void {
    unwatch(folder);
    try {
      const watcher = fs.watch(path.join(root, folder), { recursive: watchesTrees() }, (_event, name) => {
        if (++events % EVENTS_BETWEEN_RESTARTS === 0) restartSoon();
        onEvent(name);
      });
      watcher.on('error', () => {
        // Without a watch on the root, the next tick starts over. Windows ends that watch when the folder is deleted.
        unwatch(folder);
        fallBackToPolling();
      });
      watchers.set(folder, watcher);
    } catch (error) {
      if (!isMissing(error) || folder === '') fallBackToPolling();
    }
  }

  function watchItem(folder: string): void {
    if (!isPolling) watch(folder, () => onChange(folder));
  }

  function watchParent(parent: string): string[] {
    watch(parent, (name) => {
      if (name === null) return onChange();
      watchItem(`${parent}/${name}`);
      onChange(`${parent}/${name}`);
    });
    return tryOr(() => fs.readdirSync(path.join(root, parent)).map((name) => `${parent}/${name}`), []);
  }

  function stop(): void {
    generation++;
    clearTimeout(timer);
    clearTimeout(restartTimer);
    restartTimer = undefined;
    for (const watcher of watchers.values()) watcher.close();
    watchers.clear();
  }

  async function restart(): Promise<void> {
    stop();
    const own = generation;
    isPolling = false;
    watch('', (name) => {
      const [top = '', item] = name?.split(/[\\/]/) ?? [];
      if (top === BOARD_FILE) onChange(BOARD_FILE);
      else if (item && PARENTS.includes(top)) onChange(`${top}/${item}`);
      // A watch dies with its folder, as when a checkout recreates it.
      else if (name === null || name === path.basename(root) || PARENTS.includes(name)) restartSoon();
    });
    const folders = watchesTrees() ? [] : PARENTS.flatMap(watchParent);
    for (const [count, folder] of folders.entries()) {
      // Thousands of watches take a while, and keys must be answered meanwhile.
      if (count % WATCHES_A_TURN === WATCHES_A_TURN - 1) await nextTurn();
      if (generation !== own) return;
      watchItem(folder);
    }
    tick();
  }

  schedule(restart, 0);
  return stop;
}
