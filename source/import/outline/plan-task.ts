// From an item of a Markdown plan to a task.

import { LIMITS } from '../../model/limits.ts';
import { shorten } from '../../text/length.ts';
import { plural } from '../../text/numbers.ts';
import { numberConditions, paragraphs, statedStatus } from '../reading/markdown.ts';
import { type Standing, standingFields, standingOf, standingOfWord } from '../reading/statuses.ts';
import type { SourceEpic, SourceTask } from '../source.ts';
import type { Warning } from '../warnings.ts';
import { BOLD_LEVEL, type Entry, isBlank, markdownOf } from './entries.ts';
import { type Carved, encloses, type Item, type Section } from './items.ts';
import { readTitle, standingOfMark, type Title, withoutBold } from './marks.ts';
import { type PlanFile, refuseOversized } from './plan-file.ts';

// What a heading such as "Blocked" or "Won't do" says about the open items under it.

type HeadingStatus = { standing: Standing; words: string };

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

function isPutOff(status: HeadingStatus | undefined): boolean {
  return status?.standing === 'waiting' || status?.standing === 'dropped';
}

/** Reads `Payments (deferred)`. A phase that is "(in progress)" still has open items that nobody has taken. */
function statusOfRemark(heading: string): HeadingStatus | undefined {
  const remark = statusIn(/(?:[([]| [-–—] )([^([]+)$/.exec(heading.slice(-300))?.[1] ?? '');
  return isPutOff(remark) ? remark : undefined;
}

/** Reads `🚧 In progress` and `Someday / maybe`, or else a remark. */
function statusOfHeading(heading: string): HeadingStatus | undefined {
  const { text, isDropped } = readTitle(heading.slice(0, 300));
  if (isDropped) return { standing: 'dropped', words: 'Dropped' };
  return statusIn(text.split(/[(:/,&（：]| [-–—] /)[0] ?? '') ?? statusOfRemark(text);
}

/** Gives a function for the status of the nearest heading that names one. */
function sectionStatuses(sections: Section[]): (section: Section) => HeadingStatus | undefined {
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

type Tick = { text: string; done: boolean };
type ConditionText = (entry: Entry) => string | undefined;

type TaskParts = {
  /** Names it within its plan, as `T001` does. */
  label: string;
  title: Title;
  epic: SourceEpic | undefined;
  /** Follows its own text in the body. */
  context?: string | undefined;
  labels?: string[];
  /** A line that heads it, and that may name a status as a heading does. */
  group?: string | undefined;
  /** Its checkboxes are steps with text between them, so their lines stay in the body too. */
  isBodyWhole?: boolean;
  /** Which of its checkboxes are conditions, and their words. By default all are, as typed. */
  conditionText?: ConditionText;
};

/** A condition leaves the body, unless it has text of its own there: then its line stays, to head that text. */
function splitInner(
  { entry: own, inner }: Item,
  conditionText: ConditionText,
  isBodyWhole: boolean,
): { conditions: Tick[]; text: string } {
  const conditions: Tick[] = [];
  const filled = inner.filter((entry) => !isBlank(entry));
  const replacements = new Map<Entry, Entry[]>();
  /** A subheading such as "Out of scope", whose checkboxes are not asked of the task's agent. */
  let aside: Entry | undefined;
  for (const [index, entry] of filled.entries()) {
    if (aside && !encloses(aside, entry)) aside = undefined;
    if (entry.kind === 'heading' && entry.level < BOLD_LEVEL && isPutOff(statusOfHeading(entry.text))) aside ??= entry;
    if (entry.mark === undefined || aside) continue;
    const lead = `${' '.repeat(entry.indent)}- `;
    if (entry.isOptional) {
      replacements.set(entry, [{ ...entry, raw: `${lead}[${entry.mark || ' '}] Optional: ${entry.text}` }]);
      continue;
    }
    const text = conditionText(entry);
    if (text === undefined || readTitle(text).isDropped) continue;
    conditions.push({ text, done: standingOfMark(entry) === 'done' });
    const next = filled[index + 1];
    const hasText = isBodyWhole || (next && encloses(entry, next) && (next.mark === undefined || !conditionText(next)));
    replacements.set(entry, hasText ? [{ ...entry, raw: lead + entry.text }] : []);
    const label = filled[index - 1];
    if (label && own.kind === 'heading' && !hasText && /^\W*acceptance criteria\W*$/i.test(label.text)) {
      replacements.set(label, []);
    }
  }
  return { conditions, text: markdownOf(inner.flatMap((entry) => replacements.get(entry) ?? entry)) };
}

/** An item with no checkbox, such as a heading, may say it with a sign, a `Status:` line, or by its conditions. */
function standingOfUnmarked({ entry }: Item, text: string, conditions: Tick[]): Standing {
  if (/[✅✔✓]|\[x\]/iu.test(entry.text)) return 'done';
  const isAllMet = conditions.length > 0 && conditions.every(({ done }) => done);
  return standingOf(statedStatus(text) ?? '') ?? (isAllMet ? 'done' : 'todo');
}

/** An open item under "In progress" or "Done" is somebody's already, so it too is kept from agents, as a draft. */
function fieldsUnder({ standing }: HeadingStatus): ReturnType<typeof standingFields> {
  if (standing === 'dropped') return standingFields(standing);
  return { isDraft: true, ...((standing === 'doing' || standing === 'review') && standingFields('doing')) };
}

/** One warning for the checkboxes among `entries`, which became neither a task nor a condition. */
export function strayWarnings(file: PlanFile, entries: Entry[], why: string, home: string): Warning[] {
  const strays = entries.filter(({ mark }) => mark !== undefined);
  if (!strays[0]) return [];
  const text = `${why}, ${plural(strays.length, 'item')} from here on became no task, but text of ${home}.`;
  return [{ kind: 'other', text: `${file.name}:${strays[0].line}: ${text}` }];
}

/** Gives a function that makes the plan's tasks, in the order of the file. */
export function taskMaker(file: PlanFile, { sections }: Carved): (item: Item, parts: TaskParts) => SourceTask {
  const occurrences = new Map<string, number>();
  const statusOfSection = sectionStatuses(sections);
  const reported = new Set<string>();
  return (item, { title, epic, context = '', labels = [], group = '', isBodyWhole = false, ...parts }) => {
    const { entry } = item;
    const label = shorten(parts.label, 2 * LIMITS.title);
    const occurrence = (occurrences.get(label.toLowerCase()) ?? 0) + 1;
    occurrences.set(label.toLowerCase(), occurrence);
    const ownText = (each: Entry): string | undefined => (encloses(entry, each) ? withoutBold(each.text) : undefined);
    const { conditions, text } = splitInner(item, parts.conditionText ?? ownText, isBodyWhole);
    const standing = title.isDropped
      ? 'dropped'
      : (standingOfMark(entry) ?? standingOfUnmarked(item, text, conditions));
    const remark = entry.kind === 'heading' ? statusOfRemark(title.text) : undefined;
    const status = remark ?? statusOfHeading(group) ?? statusOfSection(item.section);
    const held = standing !== 'done' && standing !== 'dropped' && status?.standing !== 'todo' ? status : undefined;
    const isOverTicked = standing === 'done' && conditions.some(({ done }) => !done);
    const isDroppedInWords = title.isDropped && entry.mark === '' && !entry.text.includes('~~');
    const doubt = isOverTicked
      ? 'It is ticked, so it is Done, but items under it are open.'
      : isDroppedInWords && 'It is not ticked, but its words say that it was dropped, so it is archived.';
    const task: SourceTask = {
      id: `${file.id}#${label}${occurrence > 1 ? `#${occurrence}` : ''}`,
      place: `${file.name}:${entry.line}`,
      fields: {
        title: title.text,
        ...(held ? fieldsUnder(held) : standingFields(standing)),
        labels: held ? [...labels, held.words] : labels,
        acceptance: numberConditions(conditions),
      },
      body: paragraphs(text, context),
      updatedAt: null,
      rank: [],
      dependsOn: [],
      epic,
      details: [],
      warnings: doubt ? [{ kind: 'status', text: doubt }] : [],
    };
    if (held && !reported.has(held.words)) {
      reported.add(held.words);
      const fate = held.standing === 'dropped' ? 'are archived' : 'are drafts, which no agent takes';
      task.warnings.push({ kind: 'status', text: `The open items under "${held.words}" ${fate}.` });
    }
    refuseOversized(task, entry.line);
    return task;
  };
}
