// The files of one commit, kept because git takes long to list a board of thousands of folders.
import type { Tree } from '../../git/objects.ts';
import { readLocal, saveLocal } from '../local/local-state.ts';

const NAME = 'sync-tree';

export function readCachedTree(root: string, commit: string): Tree | undefined {
  const [header, ...fields] = readLocal(root, NAME)?.toString().split('\n') ?? [];
  if (header !== commit || fields.pop() !== commit) return undefined;
  const tree: Tree = new Map();
  for (let at = 0; at < fields.length; at += 2)
    tree.set(fields[at] ?? '', { mode: '100644', oid: fields[at + 1] ?? '' });
  return tree;
}

/** The commit stands at both ends, so that a file that was cut short is not believed. */
export function saveCachedTree(root: string, commit: string, tree: Tree): void {
  let text = `${commit}\n`;
  for (const [file, { oid }] of tree) text += `${file}\n${oid}\n`;
  saveLocal(root, NAME, text + commit);
}
