import path from 'node:path';
import { FileFault } from '../../../format/frontmatter/fault.ts';
import { firstHeading } from '../../../format/frontmatter/markdown-lines.ts';
import { parseLane } from '../../../model/spelling.ts';
import type { Lane } from '../../../model/task.ts';
import { commentEntry, firstKnownTime } from '../../reading/comments.ts';
import { Fields } from '../../reading/fields.ts';
import { readDocument } from '../../reading/frontmatter.ts';
import type { SourceEpic, SourceTask } from '../../source.ts';
import { readBody } from './body.ts';

export type Surroundings = {
  statuses: string[];
  milestone: (name: string, warnings: string[]) => SourceEpic;
};

export const TASK_FOLDERS = ['tasks', 'completed', 'drafts', 'archive/tasks', 'archive/drafts'];
const PRIORITIES = ['critical', 'high', 'medium', 'low', ''];
const ID_IN_NAME = /^[a-z]+-\d+(\.\d+)*/i;

const spelling = (status: string): string => status.toLowerCase().replace(/[\s_-]/g, '');

/** The status is also kept as a label when its lane doesn't tell it. */
function laneOf(status: string, statuses: string[]): { lane: Lane; isTold: boolean } {
  const lanes = statuses.map((each, index): Lane => {
    if (index === 0) return 'todo';
    return index === statuses.length - 1 || parseLane(each) === 'done' ? 'done' : 'doing';
  });
  const lane = lanes[statuses.findIndex((each) => spelling(each) === spelling(status))];
  if (!lane) return { lane: parseLane(status) ?? 'todo', isTold: parseLane(status) !== undefined };
  return { lane, isTold: parseLane(status) === lane || lanes.indexOf(lane) === lanes.lastIndexOf(lane) };
}

export function looksLikeTask(file: string): boolean {
  return ID_IN_NAME.test(path.posix.basename(file));
}

export function readTaskFile(file: string, text: string, { statuses, milestone }: Surroundings): SourceTask {
  const { values, markdown } = readDocument(text);
  const fields = new Fields(values);
  const { warnings } = fields;
  const name = path.posix.parse(file).name;
  const id = fields.text('id') ?? ID_IN_NAME.exec(name)?.[0] ?? name;
  const title = fields.text('title') ?? (looksLikeTask(file) ? firstHeading(markdown) : undefined);
  if (!title) throw new FileFault('It has no title. Add `title: …` to its frontmatter.', null);
  if (/^<{7} /m.test(markdown)) warnings.push('It has conflict markers. Both sides were imported.');

  const status = fields.text('status') ?? statuses[0] ?? '';
  const isDraft = file.includes('drafts/') || spelling(status) === 'draft';
  const { lane, isTold } = laneOf(status, statuses);
  const taskStatus = file.startsWith('completed/') ? 'done' : lane;
  const statusLabel = (isTold && lane === taskStatus) || spelling(status) === 'draft' ? [] : [status];
  const priority = fields.text('priority')?.toLowerCase() ?? '';
  const createdAt = fields.time('created_date');
  const updatedAt = fields.time('updated_date');
  const { body, conditions, comments } = readBody(markdown);
  const notes = comments.map(({ header, text }) => commentEntry(new Fields(header), 'created', text));
  const milestoneName = fields.text('milestone');
  const labels = [...fields.texts('labels'), ...fields.texts('type'), ...statusLabel];

  return {
    id,
    place: file,
    fields: {
      title,
      taskStatus,
      isDraft,
      labels: priority ? [...labels, `priority:${priority}`] : labels,
      createdAt,
      taskStatusChangedAt: taskStatus === 'done' ? updatedAt : null,
      archivedAt: file.startsWith('archive/') ? firstKnownTime(updatedAt, createdAt) : null,
      acceptance: conditions,
      history: notes.map((note) => ({ ...note, at: firstKnownTime(note.at, updatedAt, createdAt) })),
    },
    body,
    updatedAt,
    rank: [
      PRIORITIES.indexOf(PRIORITIES.includes(priority) ? priority : ''),
      fields.number('ordinal') ?? Number.MAX_VALUE,
    ],
    dependsOn: fields.texts('dependencies').flatMap((each) => each.split(/\s*,\s*/)),
    parent: fields.text('parent_task_id'),
    epic: milestoneName === undefined ? undefined : milestone(milestoneName, warnings),
    details: fields.rest(),
    warnings,
  };
}
