import fs from 'node:fs';
import path from 'node:path';
import { BoardError } from '../model/errors.ts';
import { inMebibytes, LIMITS } from '../model/limits.ts';
import { ifPossible, readRegularFile } from './files.ts';
import { createFile, removeFolder, type Writer } from './writing/atomic.ts';

export type Attachment = { name: string; path: string; bytes: number };

type AttachmentSource = { file: string; content: Buffer };
type Stored = { name: string; isNew: boolean };

const assetsOf = (id: number): string => `tasks/${id}/assets`;

export function attachmentsOf(root: string, id: number): Attachment[] {
  const folder = path.join(root, assetsOf(id));
  if (!fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.startsWith('.'))
    .map(({ name }) => ({ name, path: path.join(folder, name), bytes: fs.statSync(path.join(folder, name)).size }));
}

export function readAttachmentSource(file: string): Buffer {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new BoardError('file_error', `There is no file ${file}.`, 'Check its path.');
  if (!stats.isFile())
    throw new BoardError('invalid_value', `${file} is not a regular file.`, 'Attach one file at a time.');
  if (stats.size > LIMITS.attachmentBytes) {
    throw new BoardError(
      'invalid_value',
      `${file} is larger than the limit of ${inMebibytes(LIMITS.attachmentBytes)}.`,
      'Link to it in the description instead.',
    );
  }
  return fs.readFileSync(file);
}

function holds(file: string, content: Buffer): boolean {
  const stats = fs.lstatSync(file);
  return stats.isFile() && stats.size === content.length && Boolean(readRegularFile(file, stats.size)?.equals(content));
}

/** Another file of that name is never overwritten, and an identical one is not stored twice. */
export function storeAttachment(writer: Writer, id: number, source: string, content: Buffer): Stored {
  // Without its leading dot, a name like `.gitignore` is listed and has no effect on git.
  const { name: stem, ext } = path.parse(path.basename(source).replace(/^\.+/, '') || 'attachment');
  for (let copy = 1; ; copy++) {
    const name = `${stem}${copy > 1 ? `-${copy}` : ''}${ext}`;
    const file = `${assetsOf(id)}/${name}`;
    const isNew = createFile(writer, file, content);
    if (isNew || holds(path.join(writer.root, file), content)) return { name, isNew };
  }
}

/** Stores the files and passes their names to `record`. If either fails, the files that were new are removed again. */
export function storeAttachments(
  writer: Writer,
  id: number,
  sources: AttachmentSource[],
  record: (names: string[]) => void,
): void {
  const stored: Stored[] = [];
  try {
    for (const { file, content } of sources) stored.push(storeAttachment(writer, id, file, content));
    record(stored.map(({ name }) => name));
  } catch (error) {
    for (const { name, isNew } of stored) if (isNew) ifPossible(() => removeFolder(writer, `${assetsOf(id)}/${name}`));
    // This fails, as it should, if the folder holds other attachments.
    ifPossible(() => fs.rmdirSync(path.join(writer.root, assetsOf(id))));
    throw error;
  }
}
