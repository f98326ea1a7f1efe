import path from 'node:path';
import { FileFault } from '../../../format/frontmatter/fault.ts';
import { firstHeading } from '../../../format/frontmatter/markdown-lines.ts';
import { commentEntry, firstKnownTime } from '../../reading/comments.ts';
import { Fields } from '../../reading/fields.ts';
import { readDocument } from '../../reading/frontmatter.ts';
import { statedStatus } from '../../reading/markdown.ts';
import { standingFields } from '../../reading/statuses.ts';
import type { SourceEpic, SourceTask } from '../../source.ts';
import type { Warning } from '../../warnings.ts';
import { readBody } from './body.ts';
import type { StatusReader } from './statuses.ts';

export type Surroundings = {
  defaultStatus: string;
  readStatus: StatusReader;
  /** In lower case, the most urgent first. */
  priorities: string[];
  parseDate: (text: string) => string | undefined;
  milestone: (name: string, warnings: Warning[]) => SourceEpic;
};

export const TASK_FOLDERS = ['tasks', 'completed', 'drafts', 'archive/tasks', 'archive/drafts'];
const ID_IN_NAME = /^[a-z]+-\d+(\.\d+)*/i;

export function looksLikeTask(file: string): boolean {
  return ID_IN_NAME.test(path.posix.basename(file));
}

export function readTaskFile(file: string, text: string, surroundings: Surroundings): SourceTask {
  const { defaultStatus, readStatus, priorities, parseDate, milestone } = surroundings;
  const { values, markdown } = readDocument(text);
  const fields = new Fields(values);
  const { warnings } = fields;
  const name = path.posix.parse(file).name;
  const id = fields.text('id') ?? ID_IN_NAME.exec(name)?.[0] ?? name;
  const title = fields.text('title') ?? firstHeading(markdown);
  if (!title) throw new FileFault('It has no title. Add a heading, or `title: …` to its frontmatter.', null);
  if (/^<{7} /m.test(markdown))
    warnings.push({ kind: 'conflict', text: 'It has conflict markers. Both sides were imported.' });

  const status = fields.text('status') ?? statedStatus(markdown) ?? defaultStatus;
  const { standing, isTold } = readStatus(status);
  const isCompleted = file.startsWith('completed/');
  const statusLabel = isTold && (!isCompleted || standing === 'done') ? [] : [status];
  const priority = fields.text('priority')?.toLowerCase() ?? '';
  const createdAt = fields.time('created_date', parseDate);
  const updatedAt = fields.time('updated_date', parseDate);
  const { body, conditions, comments } = readBody(markdown);
  const notes = comments.map(({ header, text }) => commentEntry(new Fields(header), 'created', text));
  const milestoneName = fields.text('milestone');
  const labels = [...fields.texts('labels'), ...fields.texts('type'), ...statusLabel];

  return {
    id,
    place: file,
    fields: {
      title,
      ...standingFields(isCompleted && standing !== 'dropped' ? 'done' : standing, updatedAt),
      ...(file.includes('drafts/') && { isDraft: true }),
      ...(file.startsWith('archive/') && { archivedAt: firstKnownTime(updatedAt, createdAt) }),
      labels: priority ? [...labels, `priority:${priority}`] : labels,
      createdAt,
      acceptance: conditions,
      history: notes.map((note) => ({ ...note, at: firstKnownTime(note.at, updatedAt, createdAt) })),
    },
    body,
    updatedAt,
    rank: [
      priorities.includes(priority) ? priorities.indexOf(priority) : priorities.length,
      fields.number('ordinal') ?? Number.MAX_VALUE,
    ],
    dependsOn: fields.texts('dependencies').flatMap((each) => each.split(/\s*,\s*/)),
    parent: fields.text('parent_task_id'),
    epic: milestoneName === undefined ? undefined : milestone(milestoneName, warnings),
    unknownStatus: standing || isCompleted ? undefined : status,
    details: fields.rest(),
    warnings,
  };
}
