// The merge of a sync, which has nobody to ask. `theirs` is the remote's board. Where the two clash, both stay.
import { MarkdownFile } from '../../format/frontmatter/document.ts';
import { ifReadable } from '../../format/frontmatter/fault.ts';
import { withKindOf } from '../file/kinds.ts';
import {
  changedItems,
  type MergeOptions,
  mergeBlobs,
  mergeBoards,
  type Renumbering,
  type ResultFile,
} from './merge-boards.ts';
import {
  type Blob,
  differingFiles,
  isMainFile,
  itemOf,
  mapThree,
  type Three,
  type Tree,
  taskIdIn,
} from './snapshots.ts';

export type SyncMerge = {
  /** What turns our board into the merged one: a text, a file that git has, or undefined for a removal. */
  edits: Map<string, string | Blob | undefined>;
  renumbered: Renumbering[];
};

/** The path for the version that lost a clash. For TASK.md it is an attachment, so that the task's page lists it. */
export function otherVersionOf(file: string, oid: string): string {
  const place = isMainFile(file) && taskIdIn(file) ? file.replace(/[^/]+$/, 'assets/$&') : file;
  return place.replace(/(^|\/)\.?([^/]+?)(\.[^./]+)?$/, `$1$2.other-${oid.slice(0, 7)}$3`);
}

export function mergeForSync(trees: Three<Tree>, options: MergeOptions): SyncMerge {
  const { base, ours, theirs } = trees;
  const changed = changedItems(trees);
  const { files, renumbered } = mergeBoards(trees, changed, { ...options, isSync: true });
  const edits: SyncMerge['edits'] = new Map();
  for (const file of ours.keys()) if (changed.has(itemOf(file) ?? '')) edits.set(file, undefined);

  const isReadable = (file: string, blob: Blob): boolean =>
    Boolean(
      ifReadable(() => withKindOf(file, (kind) => Boolean(kind.read(new MarkdownFile(options.textOf(blob) ?? ''))))),
    );
  const put = (file: string, result: ResultFile | undefined): void => {
    const { ours: mine, theirs: other } = result?.conflict?.stages ?? {};
    if (!mine || !other) return void edits.set(file, result?.text ?? result?.blob);
    const [kept, lost] = isReadable(file, mine) && !isReadable(file, other) ? [mine, other] : [other, mine];
    edits.set(file, kept).set(otherVersionOf(file, lost.oid), lost);
  };
  for (const [file, result] of files) put(file, result);
  for (const file of differingFiles(base, theirs).filter((each) => !itemOf(each))) {
    put(file, mergeBlobs(mapThree(trees, (tree) => tree.get(file))));
  }
  for (const [file, edit] of edits) {
    const old = ours.get(file);
    if (typeof edit === 'string' ? edit === options.textOf(old) : edit?.oid === old?.oid) edits.delete(file);
  }
  return { edits, renumbered };
}
