import type { Problem } from '../../model/board.ts';
import { isBoardError, messageOf } from '../../model/errors.ts';
import { inMebibytes } from '../../model/limits.ts';

/** A problem, before it is known which file has it. */
export type Fault = Omit<Problem, 'file'>;

/** The file can't be understood. The message says how to mend it. */
export class FileFault extends Error {
  constructor(
    reason: string,
    readonly line: number | null = 1,
    readonly field: string | null = null,
  ) {
    super(reason);
  }
}

export function faultOf(error: unknown): Fault {
  if (error instanceof FileFault)
    return { line: error.line, field: error.field, severity: 'error', reason: error.message };
  return { line: null, field: null, severity: 'error', reason: `The file can't be read (${messageOf(error)}).` };
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at !== -1 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** Undefined if `work` meets a file that it can't understand or change. */
export function ifReadable<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof FileFault || isBoardError(error)) return undefined;
    throw error;
  }
}

export function tooLarge(limit: number): FileFault {
  return new FileFault(
    `The file is larger than the limit of ${inMebibytes(limit)}. Move long text into an attachment.`,
    null,
  );
}
