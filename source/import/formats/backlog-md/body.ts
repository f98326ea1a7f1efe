// Takes the conditions and comments out of a Backlog.md body, and the markers off the rest.

import { codeTracker } from '../../../format/frontmatter/markdown-lines.ts';
import type { Condition } from '../../../model/task.ts';
import { paragraphs, section, splitConditions } from '../../reading/markdown.ts';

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
