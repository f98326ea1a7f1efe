import type { StoppedMerge } from '../../git/stopped-merge.ts';

/** Files are relative to `folder`, the board's. */
export type Resolution = {
  operation: StoppedMerge['operation'];
  folder: string;
  settled: string[];
  /** For a synced board: the files of an old `.agboard/` whose changes went to it. */
  takenIn?: string[];
  renumbered: Array<{ from: number; to: number; title: string }>;
  /** Removed on one side and changed on the other. */
  kept: string[];
  unsettled: Array<{ file: string; reason: string }>;
  /** Where copies were kept of edited files that had to be replaced. */
  copies: string[];
  next: string;
};
