// Which branch and worktree belong to which task. Only this record, never a board file, lets agboard touch them.
import fs from 'node:fs';
import * as z from 'zod/mini';
import { BoardError } from '../../model/errors.ts';
import type { WorkSettings } from '../../model/team/work.ts';
import type { Submission, WorkRecord } from '../../model/work/state.ts';
import { fileNameOf, readState, saveState, stateFiles, statesIn, workPath } from './place.ts';
import { fromVersion1 } from './version-1.ts';

const VERSION = 2;

const text = z.string();
const submitted = {
  submission: z.object({ id: text, base: text, tree: text, submittedAt: z.nullable(text) }),
  landing: text,
  candidate: z.optional(z.object({ parent: text, commit: text, message: text, checks: z.array(z.object({})) })),
};

/** What every reader relies on. Keys that it leaves out are optional, and are kept. */
const SHAPE = z.object({
  ...{ uid: text, taskId: z.number(), startedAt: z.number(), branch: text, worktree: text, base: text },
  ...{ checkout: text, subfolder: text, boardPath: text, into: text },
  copiedFiles: z.array(text),
  setupEdits: z.record(text, z.object({ after: text })),
  state: z.discriminatedUnion('kind', [
    z.object({ kind: z.enum(['preparing', 'removing']) }),
    z.object({ kind: z.literal('working'), landing: text }),
    z.object({ kind: z.enum(['submitted', 'offered']), ...submitted }),
    z.object({ kind: z.literal('landing'), commit: text, ...submitted }),
  ]),
});

type Stored = { version?: number };

/** Undefined if it is no record, or one that a later agboard has written. */
function asRecord({ version = 1, ...stored }: Stored): WorkRecord | undefined {
  const record = version === 1 ? fromVersion1(stored) : stored;
  return version <= VERSION && SHAPE.safeParse(record).success ? (record as WorkRecord) : undefined;
}

const recordFile = (root: string, uid: string): string => workPath(root, 'tasks', `${fileNameOf(uid)}.json`);

export function readRecord(root: string, uid: string | null): WorkRecord | undefined {
  const stored = uid === null ? undefined : readState<Stored>(recordFile(root, uid));
  return stored && asRecord(stored);
}

export function allRecords(root: string): WorkRecord[] {
  const records = statesIn<Stored>(workPath(root, 'tasks')).flatMap((stored) => asRecord(stored) ?? []);
  return records.sort((left, right) => left.taskId - right.taskId);
}

export function saveRecord(root: string, record: WorkRecord): void {
  SHAPE.parse(record);
  saveState(recordFile(root, record.uid), { version: VERSION, ...record });
}

export function deleteRecord(root: string, uid: string): void {
  fs.rmSync(recordFile(root, uid), { force: true });
}

/** The board's files in the data folder that are damaged, or that a later agboard has written. */
export function unreadableStates(root: string): string[] {
  return stateFiles(root).filter((file) => {
    const stored = readState<Stored>(file);
    return fs.existsSync(file) && (!stored || (file.startsWith(workPath(root, 'tasks')) && !asRecord(stored)));
  });
}

type LandedSettings = WorkSettings & { submission?: Submission };

const landedFile = (root: string, uid: string): string => workPath(root, 'landed', `${fileNameOf(uid)}.json`);

/** How a task's work was checked and landed, so that a revert of it goes the same way. */
export function saveLandedSettings(root: string, record: WorkRecord): void {
  const { state, conversation, setupEdits, copiedFiles, worktree, checkout, boardPath, into, remote, ...settings } =
    record;
  saveState(
    landedFile(root, record.uid),
    { ...settings, submission: 'submission' in state ? state.submission : undefined },
    false,
  );
}

/** A damaged file is an error, since a revert would otherwise skip the check that the work had. */
export function readLandedSettings(root: string, uid: string | null): LandedSettings | undefined {
  const file = landedFile(root, uid ?? '');
  const settings = readState<LandedSettings>(file);
  if (settings || !fs.existsSync(file)) return settings;
  throw new BoardError('file_invalid', `${file} can't be read.`, "Delete it to go on with the project's own check.");
}

const landedMark = (root: string, submissionId: string): string =>
  workPath(root, 'submissions', fileNameOf(submissionId));

/** Work that was checked on top of a submission stays checked only if that very one lands. */
export const markLanded = (root: string, submissionId: string): void =>
  saveState(landedMark(root, submissionId), true, false);

export const hasLanded = (root: string, submissionId: string): boolean => fs.existsSync(landedMark(root, submissionId));
