import { isMap, type Values } from '../../../format/frontmatter/document.ts';
import { FileFault } from '../../../format/frontmatter/fault.ts';
import type { Condition } from '../../../model/task.ts';
import { formatTime, parseTime } from '../../../model/time.ts';
import { commentEntry, firstKnownTime, type UndatedEntry } from '../../reading/comments.ts';
import { Fields } from '../../reading/fields.ts';
import { numberConditions, paragraphs, section, splitConditions, takeCriteria } from '../../reading/markdown.ts';
import { withPlainLineEnds } from '../../reading/source-files.ts';
import { type Standing, standingFields, standingOf, statusKey } from '../../reading/statuses.ts';
import type { Detail, SourceTask } from '../../source.ts';

type Link = { target: string; type: string; entry: UndatedEntry };

const DEFAULT_PRIORITY = 2;
const TOLD_BY_THE_BOARD = ['open', 'inprogress', 'closed', 'deferred'];
const BLOCKING_LINKS = ['blocks', 'waits-for', 'conditional-blocks'];
/** beads keeps its own machinery among the issues. */
const NOT_WORK = ['gate', 'molecule', 'merge-request', 'message', 'agent', 'role', 'rig'];

const asMap = (value: unknown): Values | undefined => (isMap(value) ? value : undefined);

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

export function readIssue(values: Values, place: string): SourceTask {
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
