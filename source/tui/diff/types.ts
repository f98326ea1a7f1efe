import type { ChangedFile } from '../../operations/workspace/diff.ts';
import type { Style } from '../text/line.ts';

export type DiffLine = {
  sign: ' ' | '+' | '-';
  /** Without its line end. It keeps a carriage return only in a file whose line ends are mixed. */
  text: string;
  /** Its number before and after the change. A side that lacks the line has 0. */
  old: number;
  new: number;
  lacksLineEnd: boolean;
  /** The line that replaces it, or that it replaces. */
  partner: DiffLine | undefined;
};

/** `heading` is the function that git found it in, and `skipped` counts the unchanged lines above it. */
export type Hunk = { heading: string; skipped: number; lines: DiffLine[] };

export type DiffFile = ChangedFile & {
  /** Why it starts folded. */
  noise: 'binary' | 'lock file' | 'generated' | undefined;
  /** What the lines don't show, such as a new mode. */
  notes: string[];
  hasHiddenCharacters: boolean;
  hunks: Hunk[];
};

/** A style for part of a line's text, by offset. Later marks go over earlier ones. */
export type Mark = { from: number; to: number; style: Style };
