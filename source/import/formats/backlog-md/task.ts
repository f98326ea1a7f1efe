import path from 'node:path';
import { FileFault } from '../../../format/frontmatter/fault.ts';
import { codeTracker, firstHeading } from '../../../format/frontmatter/markdown-lines.ts';
import type { Condition } from '../../../model/task.ts';
import { paragraphs, section, splitConditions, statedStatus } from '../../reading/markdown.ts';
import { commentEntry, Fields, firstKnownTime, readDocument } from '../../reading/records.ts';
import { standingFields } from '../../reading/statuses.ts';
import type { SourceEpic, SourceTask } from '../../source.ts';
import type { Warning } from '../../warnings.ts';
import { ID_IN_NAME, type StatusReader } from './config.ts';

// Takes the conditions and comments out of a Backlog.md body, and the markers off the rest.

type Comment = { header: Record<string, string>; text: string };
type Body = { body: string; conditions: Condition[]; comments: Comment[] };

type Section = { heading: string; line: string; lines: string[] };

const MARKER = /^\s*<!-- *([A-Z_:]+):(BEGIN|END) *-->\s*$/;
const CONDITIONS = /^acceptance criteria:?( \(optional\))?$/;
const COMMENT_HEADER = /^((?:author|created):.*\n(?:\w+:.*\n){0,8})--- *$/m;
const MARKED_HEADINGS = new Map([
  ['AC', 'Acceptance Criteria'],
  ['COMMENTS', 'Comments'],
]);

function splitSections(markdown: string): Section[] {
  const lines = markdown.split('\n');
  const markers = lines.map((line) => MARKER.exec(line));
  const lastEnds = new Map(markers.flatMap((marker, index) => (marker?.[2] === 'END' ? [[marker[1], index]] : [])));
  let current: Section = { heading: '', line: '', lines: [] };
  const sections = [current];
  const start = (heading: string, line: string): void => {
    current = { heading: heading.trim().toLowerCase(), line, lines: [] };
    sections.push(current);
  };
  let isCode = codeTracker();
  let block: string | undefined;

  lines.forEach((line, index) => {
    const [, name, edge] = markers[index] ?? [];
    if (block && name === block && edge === 'END') {
      // A code block that was left open ends with its section.
      [block, isCode] = [undefined, codeTracker()];
    } else if (isCode(line)) {
      current.lines.push(line);
    } else if (name) {
      if (block || edge === 'END' || (lastEnds.get(name) ?? 0) < index) return;
      block = name;
      const implied = MARKED_HEADINGS.get(name);
      if (implied && current.heading !== implied.toLowerCase()) start(implied, `## ${implied}`);
    } else {
      // Headings between markers are the author's own, but old boards have the criteria inside the description.
      const isOutside = !block || (block === 'SECTION:DESCRIPTION' && !lastEnds.has('AC'));
      const heading = isOutside ? /^#{1,2}[ \t]+(\S.*)$/.exec(line)?.[1] : undefined;
      if (heading) start(heading, line);
      else current.lines.push(line);
    }
  });
  return sections;
}

/** A comment's text may hold `---` lines itself, so it ends only at the last one before the next comment. */
function splitComments(lines: string[]): { comments: Comment[]; rest: string } {
  const [before = '', ...pieces] = lines.join('\n').split(COMMENT_HEADER);
  const comments: Comment[] = [];
  for (let index = 0; index < pieces.length; index += 2) {
    const pairs = [...(pieces[index] ?? '').matchAll(/^(\w+):(.*)$/gm)].map(([, key, value]) => [key, value?.trim()]);
    const text = paragraphs((pieces[index + 1] ?? '').trimEnd().replace(/\n---$/, ''));
    comments.push({ header: Object.fromEntries(pairs), text });
  }
  return { comments, rest: before };
}

export function readBody(markdown: string): Body {
  const criteria: string[] = [];
  const comments: Comment[] = [];
  const sections = splitSections(markdown);
  for (const { heading, lines } of sections) if (CONDITIONS.test(heading)) criteria.push(lines.join('\n'));
  const { conditions, rest } = splitConditions(criteria.join('\n').split('\n'));
  const firstCriteria = sections.find(({ heading }) => CONDITIONS.test(heading));

  const parts = sections.map((each) => {
    const { heading, line, lines } = each;
    const text = lines.join('\n');
    if (CONDITIONS.test(heading)) return each === firstCriteria ? section('Acceptance Criteria', rest) : '';
    if (heading === 'description') return text;
    if (heading === 'definition of done')
      return section('Definition of Done', text.replace(/^(- \[.\] )#\d+ /gm, '$1'));
    if (heading !== 'comments') return paragraphs(line, text);
    const split = splitComments(lines);
    for (const comment of split.comments) comments.push(comment);
    return section('Comments', split.rest);
  });
  return {
    body: parts
      .map((part) => paragraphs(part))
      .filter(Boolean)
      .join('\n\n'),
    conditions,
    comments,
  };
}

export type Surroundings = {
  defaultStatus: string;
  readStatus: StatusReader;
  /** In lower case, the most urgent first. */
  priorities: string[];
  parseDate: (text: string) => string | undefined;
  milestone: (name: string, warnings: Warning[]) => SourceEpic;
};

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
