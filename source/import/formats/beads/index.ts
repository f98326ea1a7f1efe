// beads: an issues.jsonl, one issue a line.
import { isUtf8 } from 'node:buffer';
import path from 'node:path';
import { isMap, type Values } from '../../../format/frontmatter/document.ts';
import { FileFault } from '../../../format/frontmatter/fault.ts';
import { BoardError, messageOf } from '../../../model/errors.ts';
import type { Condition, Lane } from '../../../model/task.ts';
import { compareText } from '../../../model/time.ts';
import { commentEntry, firstKnownTime, type UndatedEntry } from '../../reading/comments.ts';
import { Fields } from '../../reading/fields.ts';
import { parseRecord } from '../../reading/json.ts';
import { paragraphs, section, splitConditions } from '../../reading/markdown.ts';
import { entryAt, readSourceBytes, withPlainLineEnds } from '../../reading/source-files.ts';
import { type Detail, emptySource, type Format, type Source, type SourceTask } from '../../source.ts';

const FILE_BYTES = 256 * 2 ** 20;
const DEFAULT_PRIORITY = 2;
const LANES = new Map<string, Lane>([
  ['closed', 'done'],
  ['in_progress', 'doing'],
  ['hooked', 'doing'],
]);
const TOLD_BY_THE_BOARD = ['open', 'in_progress', 'closed', 'deferred'];

const asMap = (value: unknown): Values | undefined => (isMap(value) ? value : undefined);

function find(start: string, isChosen: boolean): string | undefined {
  if (!entryAt(start)?.isDirectory()) return isChosen || /\.(jsonl|ndjson)$/i.test(start) ? start : undefined;
  return [path.join(start, '.beads'), start]
    .filter((folder) => entryAt(folder)?.isDirectory())
    .map((folder) => path.join(folder, 'issues.jsonl'))
    .find((file) => entryAt(file));
}

/** Each list item is a condition. Text with no list in it is a single one. */
function readCriteria(text: string): { conditions: Condition[]; rest: string } {
  const split = splitConditions(withPlainLineEnds(text).split('\n'));
  if (split.conditions.length > 0 || !split.rest) return split;
  return { conditions: [{ id: 'AC-1', text: split.rest.trim(), done: false }], rest: '' };
}

function readLinks(issue: Fields): Array<{ target: string; type: string; entry: UndatedEntry }> {
  const isLink = (value: unknown): Values | undefined => (isMap(value) && value.depends_on_id ? value : undefined);
  return issue.list('dependencies', isLink, 'a list of links').map((values) => {
    const link = new Fields(values.metadata === '{}' ? { ...values, metadata: null } : values);
    const [target, type] = [link.text('depends_on_id') ?? '', link.text('type') ?? 'blocks'];
    link.discard('issue_id');
    const entry = commentEntry(link, 'created_at', `Linked to ${target} (${type}).`, 'created_by');
    return { target, type, entry: { ...entry, kind: 'edit' } };
  });
}

function readIssue(values: Values, place: string): SourceTask {
  const issue = new Fields(values);
  const id = issue.text('id');
  const title = issue.text('title');
  if (!id || !title) throw new FileFault(`The row has no ${id ? 'title' : 'id'}.`, null);
  issue.discard('_type', 'dependency_count', 'dependent_count', 'comment_count', 'content_hash');
  const typedStatus = issue.text('status') ?? 'open';
  const status = typedStatus.toLowerCase().replace(/[ -]/g, '_');
  const taskStatus = LANES.get(status) ?? 'todo';
  const priority = issue.take('priority', (value) => /^P?([0-4])$/i.exec(String(value))?.[1], 'from 0 to 4');
  const type = issue.text('issue_type');
  const [createdAt, updatedAt] = [issue.time('created_at'), issue.time('updated_at')];
  const criteria = readCriteria(issue.markdown('acceptance_criteria'));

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
  if (!TOLD_BY_THE_BOARD.includes(status)) labels.push(typedStatus);

  return {
    id,
    place: `${place} (${id})`,
    fields: {
      title,
      taskStatus,
      isDraft: status === 'deferred',
      labels: labels.filter((label) => label !== undefined),
      createdAt,
      startedAt: issue.time('started_at'),
      taskStatusChangedAt: taskStatus === 'done' ? (issue.time('closed_at') ?? updatedAt) : null,
      acceptance: criteria.conditions,
      history: [...links.map(({ entry }) => entry), ...comments].map((entry) => ({
        ...entry,
        at: firstKnownTime(entry.at, updatedAt, createdAt),
      })),
    },
    body: paragraphs(
      issue.markdown('description'),
      section('Design', issue.markdown('design')),
      section('Acceptance criteria', criteria.rest),
      section('Notes', issue.markdown('notes')),
      section('Close reason', issue.markdown('close_reason')),
    ),
    updatedAt,
    rank: [Number(priority ?? DEFAULT_PRIORITY)],
    dependsOn: links.filter((link) => link.type === 'blocks').map((link) => link.target),
    parent,
    isParent: type?.toLowerCase() === 'epic',
    details: [...otherLinks, ['parent', namedParent === parent ? null : namedParent], ...issue.rest()],
    warnings: issue.warnings,
  };
}

function* linesOf(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf('\n', start) + 1 || bytes.length;
    yield bytes.subarray(start, end);
    start = end;
  }
}

function read(file: string): Source {
  const source = emptySource();
  let number = 0;
  let hasRecord = false;
  for (const line of linesOf(readSourceBytes(file, FILE_BYTES))) {
    const place = `${path.basename(file)}:${++number}`;
    const text = line.toString().trim();
    if (!text) continue;
    try {
      if (!isUtf8(line)) throw new FileFault('The line is not UTF-8. Save the file again as UTF-8.', null);
      const values = parseRecord(text);
      hasRecord = true;
      if (values._type === 'memory') throw new FileFault('It is a memory, not an issue.', null);
      if (values.status === 'tombstone') throw new FileFault(`${values.id} was deleted in beads.`, null);
      source.tasks.push(readIssue(values, place));
    } catch (error) {
      if (!(error instanceof FileFault)) throw error;
      source.skipped++;
      source.warnings.push(`${place}: Skipped. ${messageOf(error)}`);
    }
  }
  if (!hasRecord && source.skipped > 0) {
    const reason = "Give a file with one JSON issue a line, as `bd export` writes it. A JSON list won't do.";
    throw new BoardError('invalid_value', `No line holds an issue. ${source.warnings[0]}`, reason);
  }
  source.tasks.sort((left, right) => compareText(left.fields.createdAt ?? null, right.fields.createdAt ?? null));
  return source;
}

export const format: Format = { name: 'beads', expects: "beads' issues.jsonl", find, read };
