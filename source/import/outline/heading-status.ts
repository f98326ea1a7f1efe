// What a heading such as "Blocked" or "Won't do" says about the open items under it.
import { type Standing, standingOfWord } from '../reading/statuses.ts';
import type { Section } from './items.ts';
import { readTitle } from './marks.ts';

export type HeadingStatus = { standing: Standing; words: string };

/** In a plan these name a kind of work or a part of the product, though a tracker has them as statuses. */
const TOPIC = /^(?:(?:code )?review|testing|qa|inbox|triage|draft|duplicate|invalid|pinned|proposed)$/i;
const FILLER = /^(?:currently|recently|work) | (?:tasks?|items?|work|features?|ideas|for now)$/gi;
const PHRASES: Array<[RegExp, Standing]> = [
  [/^(?:out of scope|non[- ]?goals?|not doing|won['’]?t (?:have|implement|build))$/i, 'dropped'],
  [/^(?:future(?: (?:enhancement|improvement|plan)s?)?|maybe|nice[- ]to[- ]haves?)$/i, 'waiting'],
  [/^(?:(?:blocked|waiting) (?:on|by|for|until)|awaiting) /i, 'waiting'],
];

function statusIn(part: string): HeadingStatus | undefined {
  const words = /\p{L}(?:.*\p{L})?/u.exec(part)?.[0] ?? '';
  const bare = words.replace(FILLER, '');
  if (!bare || TOPIC.test(bare)) return undefined;
  const standing = standingOfWord(bare) ?? PHRASES.find(([phrase]) => phrase.test(bare))?.[1];
  return standing && { standing, words };
}

export function isPutOff(status: HeadingStatus | undefined): boolean {
  return status?.standing === 'waiting' || status?.standing === 'dropped';
}

/** Reads `Payments (deferred)`. A phase that is "(in progress)" still has open items that nobody has taken. */
export function statusOfRemark(heading: string): HeadingStatus | undefined {
  const remark = statusIn(/(?:[([]| [-–—] )([^([]+)$/.exec(heading.slice(-300))?.[1] ?? '');
  return isPutOff(remark) ? remark : undefined;
}

/** Reads `🚧 In progress` and `Someday / maybe`, or else a remark. */
export function statusOfHeading(heading: string): HeadingStatus | undefined {
  const { text, isDropped } = readTitle(heading.slice(0, 300));
  if (isDropped) return { standing: 'dropped', words: 'Dropped' };
  return statusIn(text.split(/[(:/,&（：]| [-–—] /)[0] ?? '') ?? statusOfRemark(text);
}

/** Gives a function for the status of the nearest heading that names one. */
export function sectionStatuses(sections: Section[]): (section: Section) => HeadingStatus | undefined {
  const own = sections.map(({ heading }) => statusOfHeading(heading?.text ?? ''));
  const hasTodo = own.some((status) => status?.standing === 'todo');
  const statuses = new Map<Section | undefined, HeadingStatus | undefined>();
  for (const [index, section] of sections.entries()) {
    // A file with no "To do" has its work under "Backlog".
    const status = !hasTodo && /^backlog/i.test(own[index]?.words ?? '') ? undefined : own[index];
    statuses.set(section, status ?? statuses.get(section.parent));
  }
  return (section) => statuses.get(section);
}
