// Any other Markdown file: a plan of `### Task 1: …` headings, or else a checklist.

import path from 'node:path';
import { append } from '../../model/records.ts';
import { shorten } from '../../text/length.ts';
import { BOLD_LEVEL, type Entry, isBlank, isCheckbox, markdownOf, readEntries } from '../outline/entries.ts';
import { contextWriter, featureSource, fitPlan } from '../outline/feature.ts';
import {
  type Carved,
  carve,
  encloses,
  type Item,
  type Section,
  sectionPath,
  sectionsAround,
  textOfSections,
} from '../outline/items.ts';
import { readTitle, withoutBold } from '../outline/marks.ts';
import { carveHeadings, isTaskHeading, withoutNumber } from '../outline/numbered.ts';
import { type PlanFile, planFormat } from '../outline/plan-file.ts';
import { strayWarnings, taskMaker } from '../outline/plan-task.ts';
import { orderInSteps } from '../plan/dependencies.ts';
import { paragraphs } from '../reading/markdown.ts';
import { standingOfWord } from '../reading/statuses.ts';
import { emptySource, type Source, type SourceEpic, type SourceTask } from '../source.ts';
import { mostlyProse, type Warning } from '../warnings.ts';

// A checklist such as TODO.md: each outermost checkbox is a task, and the heading above it is its epic.

const GROUP_LENGTH = 200;
/** Every BMAD story has this heading, so as an epic's name it would put all stories into one epic. */
const ONLY_TASKS = /^(?:tasks|subtasks|tasks ?[/&] ?subtasks)$/i;
/** A BMAD story counts its checkboxes so, and the last, which runs the tests, must not start first. */
const COUNTED = /^(?:task|step) \d/i;
/** Past this many epics, only the first gets a copy of the text that they all share. */
const MOST_COPIES = 20;

/** Also gives the plain bullet or the `Label:` line that a checkbox stands under, which tells what it is about. */
function carveChecklist(entries: Entry[]): Carved & { groups: Map<Entry, Entry> } {
  const groups = new Map<Entry, Entry>();
  let bullet: Entry | undefined;
  let label: Entry | undefined;
  function isTask(entry: Entry, enclosing: Item | undefined): boolean {
    if (enclosing) return false;
    if (bullet && !encloses(bullet, entry)) bullet = undefined;
    if (entry.kind !== 'item') label = entry.kind === 'text' && /[:：]$/.test(entry.text) ? entry : undefined;
    else if (entry.mark === undefined) bullet ??= entry;
    const group = bullet ?? label;
    if (group && isCheckbox(entry)) groups.set(entry, group);
    return isCheckbox(entry);
  }
  return { ...carve(entries, { isTask, runsOn: false }), groups };
}

function homeOf(section: Section): Section {
  return section.parent?.heading && ONLY_TASKS.test(section.heading?.text ?? '') ? section.parent : section;
}

/** An epic's plan is the text of its section and of those under it, and then the text that is in no epic's section. */
function makeEpics(file: PlanFile, { items, sections }: Carved, warnings: Warning[]): Map<Section, SourceEpic> {
  const homes = new Set(items.map(({ section }) => homeOf(section)).filter(({ heading }) => heading));
  const aroundTasks = sectionsAround(items);
  const owners = new Map<Section | undefined, Section | undefined>();
  const texts = new Map<Section | undefined, Section[]>();
  for (const section of sections) {
    // What stands under the file's title is about every epic, even if the title is an epic too.
    const inherited = section.parent?.heading?.level === 1 && homes.size > 1 ? undefined : owners.get(section.parent);
    const owner = homes.has(section) ? section : inherited;
    owners.set(section, owner);
    // A heading with no text is worth keeping only if it neither heads tasks nor is an empty lane, such as "Done".
    const saysNothing =
      section.prose.every(isBlank) && (aroundTasks.has(section) || standingOfWord(section.heading?.text ?? ''));
    if (owner !== section && !saysNothing) append(texts, owner, section);
  }
  const shared = textOfSections(texts.get(undefined) ?? []);
  const epics = new Map<Section, SourceEpic>();
  for (const home of homes) {
    const above = sectionPath(home).slice(0, -1);
    const plan = paragraphs(
      markdownOf(home.prose),
      textOfSections(texts.get(home) ?? []),
      above.length > 0 ? listedUnder(above.map(({ heading }) => heading?.text).join(' › ')) : '',
      homes.size <= MOST_COPIES || epics.size === 0 ? shared : shared && `The rest of the plan is in \`${file.id}\`.`,
    );
    epics.set(home, { name: withoutBold(home.heading?.text ?? ''), body: fitPlan(file, plan, warnings), details: [] });
  }
  return epics;
}

const listedUnder = (text: string): string => `Listed under: ${shorten(text, GROUP_LENGTH)}`;
const lengthOf = (entries: Entry[]): number => entries.reduce((sum, { raw }) => sum + raw.length, 0);

/** An agent's plan often has its work in prose or under `Step 1`, and checkboxes only for testing it. */
function isMostlyProse({ items, sections }: Carved): boolean {
  const aroundTasks = sectionsAround(items);
  const headed = (pattern: RegExp): Section[] => sections.filter(({ heading }) => pattern.test(heading?.text ?? ''));
  const isBare = (each: Section): boolean => !aroundTasks.has(each);
  const numbered = headed(/^\W*(?:phase \d|\d+[.)] )/i);
  const hasBareSteps = headed(/^\W*step \d/i).some(isBare) || (numbered.length > 1 && numbered.every(isBare));
  const prose = lengthOf(sections.flatMap((section) => section.prose));
  return hasBareSteps || prose > Math.max(500, 3 * lengthOf(items.flatMap(({ entry, inner }) => [entry, ...inner])));
}

function readChecklist(file: PlanFile, entries: Entry[]): Source {
  const carved = carveChecklist(entries);
  const warnings = isMostlyProse(carved) ? [mostlyProse(file.name)] : [];
  const epics = makeEpics(file, carved, warnings);
  const makeTask = taskMaker(file, carved);
  const inTurn = new Map<Section, SourceTask[][]>();
  const tasks = carved.items.map((item) => {
    const { entry, section } = item;
    const [title, group] = [readTitle(entry.text), carved.groups.get(entry)?.text.replace(/[:：]$/, '')];
    const label = section.heading ? `${withoutBold(section.heading.text)}/${title.key}` : title.key;
    const context = group && listedUnder(group);
    const task = makeTask(item, { label, title, epic: epics.get(homeOf(section)), group, context });
    if (COUNTED.test(title.text)) append(inTurn, section, [task]);
    return task;
  });
  for (const steps of inTurn.values()) orderInSteps(steps);
  const used = new Set(carved.groups.values());
  const others = carved.sections.flatMap(({ heading, prose }) => (heading ? [heading, ...prose] : prose));
  const homeless = epics.size === 0 && others.find((entry) => entry.text && entry.kind !== 'rule' && !used.has(entry));
  if (homeless) {
    const text = 'No checkbox has a heading, so there is no epic, and the text around them stays in the file.';
    warnings.push({ kind: 'other', text: `${file.name}:${homeless.line}: ${text}` });
  }
  return { ...emptySource(), tasks, epics: [...epics.values()], warnings };
}

const USUAL_NAMES = /^(to-?dos?|tasks|plan|roadmap|backlog)\.md$/i;
const FINAL_TASK = /^\W*final task\b/i;
const PLAN_WORDS = /^(?:implementation )?plan[:：] *| (?:[-–—] )?implementation plan$/i;

function readTaskHeadings(file: PlanFile, entries: Entry[], headings: Entry[]): Source {
  const carved = carveHeadings(entries, headings);
  const title = carved.sections.find(({ heading }) => heading?.level === 1)?.heading?.text ?? '';
  const name = withoutBold(title).replace(PLAN_WORDS, '') || path.parse(file.name).name;
  const epic = { name, body: '', details: [] };
  const [makeTask, contextOf] = [taskMaker(file, carved), contextWriter(file)];
  const tasks = carved.items.map((item) => {
    const title = readTitle(withoutNumber(item.entry));
    // Agents number their tasks anew, and write the next plan over the last, so a number would not tell tasks apart.
    const label = `${name}/${title.key}`;
    return makeTask(item, { label, title, epic, isBodyWhole: true, context: contextOf(item.section) });
  });
  orderInSteps(tasks.map((task) => [task]));
  const outside = carved.sections.flatMap(({ prose }) => prose);
  return featureSource(file, carved, epic, tasks, strayWarnings(file, outside, 'Under no task', "the epic's plan"));
}

function parse(file: PlanFile): Source {
  const entries = readEntries(file.text);
  const named = entries.filter((entry) => isTaskHeading(entry) || (entry.level > 0 && FINAL_TASK.test(entry.text)));
  // Beside real headings, a bold `Task 1` only talks about that task.
  const real = named.filter(({ level }) => level < BOLD_LEVEL);
  if (!named.some(isTaskHeading)) return readChecklist(file, entries);
  return readTaskHeadings(file, entries, real.length > 0 ? real : named);
}

export const format = planFormat({
  name: 'Markdown',
  expects: 'a Markdown plan or checklist such as TODO.md',
  tasksAre: 'checkboxes such as `- [ ] Fix the login`, or headings such as `### Task 1: …`, outside code blocks',
  candidatesIn: (folder) => folder.list('.').filter((name) => USUAL_NAMES.test(name)),
  isLikely: (file) => /\.(md|markdown|mdx|txt)$|[\\/]todo$/i.test(file),
  parse,
});
