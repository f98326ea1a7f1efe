/** The text of a file, or null for no file. */
export type Content = string | null;

/** What setup puts into one file. Both directions throw `Unusable` for a file that they can't safely change. */
export type Part = {
  /** Relative to the project, with `/`. */
  file: string;
  purpose: string;
  add: (content: Content) => Content;
  remove: (content: Content) => Content;
  /** The user has changed this part, or has one of their own in its place, so neither direction touches it. */
  isUsers?: (content: string) => boolean;
};

/** The message completes the file's name, as in "is not JSON". */
export class Unusable extends Error {}

export const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
