// A person's notes on a review, and the verdict on landed work. Before the landing, a verdict is part of the work's state.
import fs from 'node:fs';
import type { ReviewNotes } from '../../model/team/review.ts';
import type { Verdict } from '../../model/work/verdict.ts';
import { fileNameOf, readState, saveState, workPath } from './place.ts';

const notesFile = (root: string, uid: string): string => workPath(root, 'reviews', `${fileNameOf(uid)}.json`);

export function readNotes(root: string, uid: string | null): ReviewNotes {
  return (uid === null ? undefined : readState(notesFile(root, uid))) ?? { comments: [], read: [] };
}

/** Reads them afresh, since another board may be open on the same task. It runs on a key, so it waits for no disk. */
export function changeNotes(root: string, uid: string, change: (notes: ReviewNotes) => ReviewNotes): void {
  const notes = change(readNotes(root, uid));
  if (notes.comments.length > 0 || notes.read.length > 0 || notes.last) saveState(notesFile(root, uid), notes, false);
  else fs.rmSync(notesFile(root, uid), { force: true });
}

const verdictFile = (root: string, commit: string): string => workPath(root, 'verdicts', `${fileNameOf(commit)}.json`);

export const readLandedVerdict = (root: string, commit: string): Verdict | undefined =>
  readState(verdictFile(root, commit));

export const saveLandedVerdict = (root: string, commit: string, verdict: Verdict): void =>
  saveState(verdictFile(root, commit), verdict, false);
