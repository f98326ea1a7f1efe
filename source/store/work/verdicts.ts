// The verdict on work that has landed. Until then it is part of the work's state.
import type { Verdict } from '../../model/work/verdict.ts';
import { fileNameOf, readState, saveState, workPath } from './place.ts';

const verdictFile = (root: string, commit: string): string => workPath(root, 'verdicts', `${fileNameOf(commit)}.json`);

export const readLandedVerdict = (root: string, commit: string): Verdict | undefined =>
  readState(verdictFile(root, commit));

export const saveLandedVerdict = (root: string, commit: string, verdict: Verdict): void =>
  saveState(verdictFile(root, commit), verdict, false);
