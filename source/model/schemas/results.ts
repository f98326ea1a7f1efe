// What some operations give, and their commands print. The types follow from the schemas.

import * as z from 'zod/mini';
import { LANES } from '../task.ts';
import { count, taskId, text } from './files.ts';

export const texts = z.array(text);

/** A task that an import would add. `id` is the one that it would get now, and `epic` is a name. */
export const previewedTask = z.object({
  id: count,
  title: text,
  epic: z.nullable(text),
  taskStatus: z.enum(LANES),
  isDraft: z.boolean(),
  isArchived: z.boolean(),
  isReady: z.boolean(),
  dependsOn: z.array(count),
  acceptance: z.object({ done: count, total: count }),
});

/** Files are relative to `folder`, the board's. */
export const resolution = z.object({
  operation: text,
  folder: text,
  settled: texts,
  /** For a synced board: the files of an old `.agboard/` whose changes went to it. */
  takenIn: z.optional(texts),
  renumbered: z.array(z.object({ from: taskId, to: taskId, title: text })),
  /** Removed on one side and changed on the other. */
  kept: texts,
  unsettled: z.array(z.object({ file: text, reason: text })),
  /** Where copies were kept of edited files that had to be replaced. */
  copies: texts,
  next: text,
});

/** `ahead` counts the tasks, epics and other files with changes to send. `behind` counts those fetched and not merged. */
export const syncStatus = z.object({
  remote: z.nullable(text),
  ahead: z.number(),
  behind: z.number(),
  lastSyncAt: z.nullable(text),
  error: z.nullable(text),
  /** After a sync that someone asked for: a line for each change that arrived, if any did. */
  takenIn: z.optional(texts),
});

export type PreviewedTask = z.infer<typeof previewedTask>;
export type Resolution = z.infer<typeof resolution>;
export type SyncStatus = z.infer<typeof syncStatus>;
