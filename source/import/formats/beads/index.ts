// beads: an issues.jsonl with one issue a line, or the same issues as a JSON list.
import { isUtf8 } from 'node:buffer';
import path from 'node:path';
import { FileFault } from '../../../format/frontmatter/fault.ts';
import { BoardError, messageOf } from '../../../model/errors.ts';
import { compareText } from '../../../model/time.ts';
import { asRecord, parseJson, parseRecord } from '../../reading/json.ts';
import { decodeSource, entryAt, readSourceBytes } from '../../reading/source-files.ts';
import { emptySource, type Format, type Source } from '../../source.ts';
import { skippedAt } from '../../warnings.ts';
import { readIssue } from './issue.ts';

type Row = { place: string; read: () => Record<string, unknown> };

const FILE_BYTES = 256 * 2 ** 20;

const isList = (bytes: Buffer): boolean => /^\s*\[\s*[{\]]/.test(bytes.subarray(0, 1000).toString());

function find(start: string, isChosen: boolean): string[] {
  if (!entryAt(start)?.isDirectory()) {
    const isBeads =
      /\.(jsonl|ndjson)$/i.test(start) || (/\.json$/i.test(start) && isList(readSourceBytes(start, FILE_BYTES)));
    return isChosen || isBeads ? [start] : [];
  }
  return [path.join(start, '.beads'), start]
    .filter((folder) => entryAt(folder)?.isDirectory())
    .map((folder) => path.join(folder, 'issues.jsonl'))
    .filter((file) => entryAt(file))
    .slice(0, 1);
}

function parseLine(line: Buffer): Record<string, unknown> {
  if (!isUtf8(line)) throw new FileFault('The line is not UTF-8. Save the file again as UTF-8.', null);
  return parseRecord(line.toString().trim());
}

function* rowsOf(bytes: Buffer, name: string): Generator<Row> {
  if (isList(bytes)) {
    const items = [parseJson(decodeSource(bytes))].flat();
    for (const [index, item] of items.entries())
      yield { place: `${name}, item ${index + 1}`, read: () => asRecord(item) };
    return;
  }
  for (let start = 0, number = 1; start < bytes.length; number++) {
    const end = bytes.indexOf('\n', start) + 1 || bytes.length;
    const line = bytes.subarray(start, end);
    if (line.toString().trim()) yield { place: `${name}:${number}`, read: () => parseLine(line) };
    start = end;
  }
}

function read(file: string): Source {
  const source = emptySource();
  let hasRecord = false;
  for (const { place, read } of rowsOf(readSourceBytes(file, FILE_BYTES), path.basename(file))) {
    try {
      const values = read();
      hasRecord = true;
      if (values._type === 'memory') throw new FileFault('It is a memory, not an issue.', null);
      if (values.status === 'tombstone') throw new FileFault(`${values.id} was deleted in beads.`, null);
      source.tasks.push(readIssue(values, place));
    } catch (error) {
      if (!(error instanceof FileFault)) throw error;
      source.skipped++;
      source.warnings.push(skippedAt(place, messageOf(error)));
    }
  }
  if (!hasRecord && source.skipped > 0) {
    const reason = 'Give a file with one JSON issue a line, as `bd export` writes it, or a JSON list of issues.';
    throw new BoardError('invalid_value', `No line holds an issue. ${source.warnings[0]?.text}`, reason);
  }
  source.tasks.sort((left, right) => compareText(left.fields.createdAt ?? null, right.fields.createdAt ?? null));
  return { ...source, priorityName: (priority) => `Priority P${priority}` };
}

export const format: Format = { name: 'beads', expects: "beads' issues.jsonl", find, read };
