// Reading another tool's files. No link is followed, and nothing but a regular file is opened.

import fs from 'node:fs';
import path from 'node:path';
import { FileFault } from '../../format/frontmatter/fault.ts';
import { messageOf, systemCode, tryOr } from '../../model/errors.ts';
import { inMebibytes, LIMITS } from '../../model/limits.ts';
import { decodeText, readRegularFile } from '../../store/files.ts';
import { notATask, skippedAt, type Warning } from '../warnings.ts';

const NOT_FOLLOWED = 'It is a symbolic link, and the import follows none.';
const { compare } = new Intl.Collator('en', { numeric: true });

export { compare as compareNaturally };

export function entryAt(...parts: string[]): fs.Stats | undefined {
  return tryOr(() => fs.lstatSync(path.join(...parts)), undefined);
}

export function readSourceBytes(file: string, limit: number = LIMITS.fileBytes): Buffer {
  const stats = entryAt(file);
  if (stats?.isSymbolicLink()) throw new FileFault(NOT_FOLLOWED, null);
  if (stats && !stats.isFile()) throw new FileFault('It is not a regular file.', null);
  if (stats && stats.size > limit) throw new FileFault(`It is larger than the limit of ${inMebibytes(limit)}.`, null);
  const bytes = readRegularFile(file, limit);
  if (!bytes) throw new FileFault('It is missing.', null);
  return bytes;
}

export function withPlainLineEnds(text: string): string {
  return text.replace(/^\ufeff/, '').replace(/\r\r\n|\r\n?/g, '\n');
}

/** Windows PowerShell saves UTF-16, which begins with this mark. */
export function decodeSource(bytes: Buffer): string {
  return withPlainLineEnds(bytes[0] === 0xff && bytes[1] === 0xfe ? bytes.toString('utf16le') : decodeText(bytes));
}

/** A source's folder. Names are relative to it, and what can't be read becomes a line of `warnings`. */
export class SourceFolder {
  constructor(
    readonly root: string,
    readonly warnings: Warning[],
  ) {}

  has(name: string): boolean {
    return entryAt(this.root, name) !== undefined;
  }

  private refuseLinks(name: string): void {
    for (let step = name; step !== '.'; step = path.posix.dirname(step)) {
      if (entryAt(this.root, step)?.isSymbolicLink()) throw new FileFault(NOT_FOLLOWED, null);
    }
  }

  text(name: string): string {
    this.refuseLinks(name);
    return decodeSource(readSourceBytes(path.join(this.root, name)));
  }

  /** Gives undefined, with a warning, if `read` meets a bad file. */
  attempt<T>(name: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof FileFault) && !systemCode(error)) throw error;
      const line = error instanceof FileFault && error.line ? `:${error.line}` : '';
      this.warnings.push(skippedAt(name + line, messageOf(error)));
      return undefined;
    }
  }

  /** The folder's entries in natural order, without hidden files and editors' backups. */
  list(folder: string): string[] {
    if (!this.has(folder)) return [];
    const names = this.attempt(folder, () => {
      this.refuseLinks(folder);
      return fs.readdirSync(path.join(this.root, folder));
    });
    return (names ?? [])
      .filter((name) => !/^\.|~$/.test(name))
      .sort(compare)
      .map((name) => path.posix.join(folder, name));
  }

  reportOthers(folder: string, known: string[]): void {
    for (const name of this.list(folder)) {
      if (known.includes(path.posix.basename(name))) continue;
      const isEmpty = entryAt(this.root, name)?.isDirectory() && this.list(name).length === 0;
      if (!isEmpty) this.warnings.push(notATask(name));
    }
  }
}
