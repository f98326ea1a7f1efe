// A checklist such as TODO.md: each outermost checkbox is a task, and the heading above it is its epic.
import { shorten } from '../../text/length.ts';
import { type Entry, markdownOf, readEntries } from '../outline/entries.ts';
import { carve, encloses, type Item, type Section } from '../outline/items.ts';
import { readTitle, withoutBold } from '../outline/marks.ts';
import { type PlanFile, planFormat } from '../outline/plan-file.ts';
import { taskMaker } from '../outline/plan-task.ts';
import { EPIC_PLAN_LENGTH, emptySource, type Source, type SourceEpic } from '../source.ts';

const USUAL_NAMES = /^(to-?dos?|tasks|plan|roadmap|backlog)\.md$/i;
const GROUP_LENGTH = 200;

function parse(file: PlanFile): Source {
  /** A plain bullet that checkboxes stand under, which tells what they are about. */
  const groups = new Map<Entry, Entry>();
  let bullet: Entry | undefined;
  function isTask(entry: Entry, enclosing: Item | undefined): boolean {
    if (enclosing) return false;
    if (bullet && !encloses(bullet, entry)) bullet = undefined;
    if (entry.kind !== 'item') return false;
    if (entry.mark === undefined) bullet ??= entry;
    else if (bullet) groups.set(entry, bullet);
    return entry.mark !== undefined;
  }
  const { items } = carve(readEntries(file.text), { isTask, runsOn: false });

  const epics = new Map<Section, SourceEpic>();
  for (const section of new Set(items.map((item) => item.section))) {
    const body = shorten(markdownOf(section.prose), EPIC_PLAN_LENGTH);
    if (section.heading) epics.set(section, { name: withoutBold(section.heading.text), body, details: [] });
  }
  const makeTask = taskMaker(file);
  const tasks = items.map((item) => {
    const [title, epic, group] = [readTitle(item.entry.text), epics.get(item.section), groups.get(item.entry)];
    const context = group && `Listed under: ${shorten(group.text, GROUP_LENGTH)}`;
    return makeTask(item, { label: epic ? `${epic.name}/${title.key}` : title.key, title, epic, context });
  });
  return { ...emptySource(), tasks, epics: [...epics.values()] };
}

export const format = planFormat({
  name: 'Markdown',
  expects: 'a Markdown checklist such as TODO.md',
  tasksAre: 'checkboxes such as `- [ ] Fix the login`, outside code blocks',
  candidatesIn: (folder) => folder.list('.').filter((name) => USUAL_NAMES.test(name)),
  isLikely: (file) => /\.(md|markdown|mdx|txt)$|[\\/]todo$/i.test(file),
  parse,
});
