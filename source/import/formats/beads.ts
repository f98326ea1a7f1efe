// beads: an issues.jsonl with one issue a line, or the same issues as a JSON list.

import { isUtf8 } from 'node:buffer';
import path from 'node:path';
import { asMap, isMap, type Values } from '../../format/frontmatter/document.ts';
import { FileFault } from '../../format/frontmatter/fault.ts';
import { BoardError, messageOf } from '../../model/errors.ts';
import type { Condition } from '../../model/task.ts';
import { compareText, formatTime, parseTime } from '../../model/time.ts';
import { numberConditions, paragraphs, section, splitConditions, takeCriteria } from '../reading/markdown.ts';
import {
  asRecord,
  commentEntry,
  Fields,
  firstKnownTime,
  parseJson,
  parseRecord,
  type UndatedEntry,
} from '../reading/records.ts';
import { decodeSource, entryAt, readSourceBytes, withPlainLineEnds } from '../reading/source-files.ts';
import { type Standing, standingFields, standingOf, statusKey } from '../reading/statuses.ts';
import { type Detail, emptySource, type Format, type Source, type SourceTask } from '../source.ts';
import { skippedAt } from '../warnings.ts';

type Link = { target: string; type: string; entry: UndatedEntry };

const DEFAULT_PRIORITY = 2;
const TOLD_BY_THE_BOARD = ['open', 'inprogress', 'closed', 'deferred'];
const BLOCKING_LINKS = ['blocks', 'waits-for', 'conditional-blocks'];
/** beads keeps its own machinery among the issues. */
const NOT_WORK = ['gate', 'molecule', 'merge-request', 'message', 'agent', 'role', 'rig'];

/** Each list item is a condition. Text with no list in it is a single one. */
function readCriteria(text: string): { conditions: Condition[]; rest: string } {
  const split = splitConditions(withPlainLineEnds(text).split('\n'));
  if (split.conditions.length > 0 || !split.rest) return split;
  return { conditions: [{ id: 'AC-1', text: split.rest.trim(), done: false }], rest: '' };
}

function readLinks(issue: Fields): Link[] {
  const isLink = (value: unknown): Values | undefined => (isMap(value) && value.depends_on_id ? value : undefined);
  return issue.list('dependencies', isLink, 'a list of links').map((values) => {
    const link = new Fields(values.metadata === '{}' ? { ...values, metadata: null } : values);
    const target = link.text('depends_on_id') ?? '';
    const type = (link.text('type') ?? 'blocks').toLowerCase().replace(/[ _]/g, '-');
    link.discard('issue_id');
    const entry = commentEntry(link, 'created_at', `Linked to ${target} (${type}).`, 'created_by');
    return { target, type, entry: { ...entry, kind: 'edit' } };
  });
}

/** Whatever its status says, beads doesn't count it as ready work. */
function isHeldBack({ defer_until, pinned, is_template, ephemeral, issue_type }: Values): boolean {
  const isDeferred = Boolean(defer_until) && (parseTime(String(defer_until)) ?? 'unreadable') > formatTime();
  const isMachinery = NOT_WORK.includes(String(issue_type).toLowerCase());
  return isDeferred || isMachinery || [pinned, is_template, ephemeral].includes(true);
}

function standingOfIssue(status: string, values: Values): Standing | undefined {
  const standing = standingOf(status);
  return (standing === 'todo' || standing === 'doing') && isHeldBack(values) ? 'waiting' : standing;
}

function readIssue(values: Values, place: string): SourceTask {
  const issue = new Fields(values);
  const id = issue.text('id');
  const title = issue.text('title');
  if (!id || !title) throw new FileFault(`The row has no ${id ? 'title' : 'id'}.`, null);
  issue.discard('_type', 'dependency_count', 'dependent_count', 'comment_count', 'content_hash');
  const status = issue.text('status') ?? 'open';
  const standing = standingOfIssue(status, values);
  const priority = issue.take('priority', (value) => /^P?([0-4])$/i.exec(String(value))?.[1], 'from 0 to 4');
  const type = issue.text('issue_type');
  const [createdAt, updatedAt] = [issue.time('created_at'), issue.time('updated_at')];
  const criteria = readCriteria(issue.markdown('acceptance_criteria'));
  const description = takeCriteria(withPlainLineEnds(issue.markdown('description')));
  const inField = new Set(criteria.conditions.map(({ text }) => text));

  const links = readLinks(issue);
  const namedParent = issue.text('parent');
  const parent = links.find((link) => link.type === 'parent-child')?.target ?? namedParent;
  const otherLinks = links
    .filter((link) => link.type !== 'blocks' && !(link.type === 'parent-child' && link.target === parent))
    .map((link): Detail => [link.type, link.target]);
  const comments = issue.list('comments', asMap, 'a list of comments').map((each) => {
    const comment = new Fields(each);
    comment.discard('id', 'issue_id');
    return commentEntry(comment, 'created_at', comment.markdown('text'));
  });
  const labels = [...issue.texts('labels'), type, priority && `P${priority}`];
  if (!TOLD_BY_THE_BOARD.includes(statusKey(status))) labels.push(status);

  return {
    id,
    place: `${place} (${id})`,
    fields: {
      title,
      ...standingFields(standing, (standing === 'done' && issue.time('closed_at')) || updatedAt),
      labels: labels.filter((label) => label !== undefined),
      createdAt,
      startedAt: issue.time('started_at'),
      acceptance: numberConditions([
        ...criteria.conditions,
        ...description.conditions.filter(({ text }) => !inField.has(text)),
      ]),
      history: [...links.map(({ entry }) => entry), ...comments].map((entry) => ({
        ...entry,
        at: firstKnownTime(entry.at, updatedAt, createdAt),
      })),
    },
    body: paragraphs(
      description.rest,
      section('Design', issue.markdown('design')),
      section('Acceptance criteria', criteria.rest),
      section('Notes', issue.markdown('notes')),
      section('Close reason', issue.markdown('close_reason')),
    ),
    updatedAt,
    rank: [Number(priority ?? DEFAULT_PRIORITY)],
    dependsOn: links.filter((link) => BLOCKING_LINKS.includes(link.type)).map((link) => link.target),
    parent,
    isParent: type?.toLowerCase() === 'epic',
    unknownStatus: standing ? undefined : status,
    details: [...otherLinks, ['parent', namedParent === parent ? null : namedParent], ...issue.rest()],
    warnings: issue.warnings,
  };
}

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
