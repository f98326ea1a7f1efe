// What stands above the diff: all that the work is judged against.

import type { Board } from '../../../model/board.ts';
import { describePlace } from '../../../model/team/review.ts';
import type { TaskView } from '../../../model/views.ts';
import type { Review } from '../../../operations/review/read-review.ts';
import { quiet } from '../../content/badges.ts';
import { conditionLines, factLines } from '../../content/task-page.ts';
import { judgementLines } from '../../content/verdict.ts';
import { checkLines, lastNote, neighbourLines, reasonLines, workFacts } from '../../content/work.ts';
import { rememberLast } from '../../state/remember.ts';
import type { Team } from '../../state/team.ts';
import { type Line, muted, span } from '../../text/line.ts';
import { hang, limitLines, paragraph, wrap } from '../../text/wrap.ts';

const EARLIER_COMMENTS = 8;
const SUMMARY_LINES = 10;

function roundLines({ sinceLast, isWhole, notes }: Review, width: number): Line[] {
  if (!notes.last) return [];
  const asked = notes.last.comments.slice(0, EARLIER_COMMENTS).flatMap((comment) => {
    const text = wrap([muted(`${describePlace(comment)} `), span(comment.text)], width - 2);
    return hang([span('← ', 'code')], limitLines(text, 2, width - 2));
  });
  if (sinceLast === 'unchanged')
    return [...paragraph('Nothing has changed since your last review.', width, 'danger'), ...asked];
  const text = isWhole
    ? 'This is the whole change. w shows what is new.'
    : 'Changed since your last review. w shows the whole.';
  return [...(sinceLast ? paragraph(text, width, 'code') : []), ...asked];
}

function byProductLines({ byProducts: { attachments, drafts } }: Review, width: number): Line[] {
  return [
    ...attachments.map((name) => [muted('Attached '), span(`assets/${name}`, 'code')]),
    ...drafts.map(({ id, title }) => [muted(`Added draft ${id} `), span(title)]),
  ].flatMap((line) => wrap(line, width));
}

export const headLines = rememberLast(
  (task: TaskView | undefined, review: Review | undefined, board: Board, team: Team, width: number): Line[] => {
    if (!task) return [];
    return [
      ...(review?.concerns.length ? reasonLines(task, width) : []),
      // Without a diff, the summary is the result.
      ...lastNote(task, width, review?.hashes.size === 0 ? Number.POSITIVE_INFINITY : SUMMARY_LINES),
      ...(review ? byProductLines(review, width) : []),
      ...task.acceptance.flatMap((condition) => [
        ...conditionLines(condition, width),
        ...(review?.verdict?.conditions ?? []).flatMap((each) =>
          each.id === condition.id ? judgementLines(each, width) : [],
        ),
      ]),
      ...checkLines(task, team, width, review?.verdict),
      ...neighbourLines(task.id, { board, team }, width),
      ...factLines(
        [quiet(task.runs.findLast(({ role }) => role !== 'review')?.by ?? ''), ...workFacts(task)],
        width,
      ).filter((line) => line.length > 0),
      ...(review ? roundLines(review, width) : []),
    ];
  },
);
