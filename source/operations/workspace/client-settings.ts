// A client runs the hooks and servers in its settings outside any sandbox, so it must not load what an agent wrote there.
import { changesBetween } from '../../git/work/trees.ts';
import type { WorkRecord } from '../../model/work/state.ts';
import { fingerprints } from '../../store/work/worktree-files.ts';
import type { HeldWork } from './held-work.ts';
import { targetTip } from './target.ts';

const settingsIn = (top: string, { subfolder }: WorkRecord, paths: string[]): string[] =>
  fingerprints(top, [...new Set([...paths, ...paths.map((name) => subfolder + name)])]);

const fileOf = (fingerprint: string): string => fingerprint.slice(fingerprint.indexOf(' ') + 1);

/** For a new worktree. Its settings are the target's, but for what the unlanded work below has changed. */
export async function noteTargetSettings(work: HeldWork, paths: string[]): Promise<void> {
  const { record } = work;
  const found = settingsIn(record.worktree, record, paths);
  if (found.length === 0) return;
  const below = record.isAhead ? await changesBetween(record.checkout, await targetTip(record), record.base) : [];
  work.note({ seenSettings: found.filter((each) => !below.some(({ file }) => file === fileOf(each))) });
}

/** The files that are neither the target's nor the person's own. They count as seen from then on. */
export function unseenSettings(work: HeldWork, paths: string[]): string[] {
  const { record } = work;
  const { seenSettings = [] } = record;
  const known = new Set([...seenSettings, ...settingsIn(record.checkout, record, paths)]);
  const unseen = settingsIn(record.worktree, record, paths).filter((each) => !known.has(each));
  if (unseen.length > 0) work.note({ seenSettings: [...seenSettings, ...unseen] });
  return unseen.map(fileOf);
}
