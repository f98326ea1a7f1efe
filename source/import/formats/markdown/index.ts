// Any other Markdown file: a plan of `### Task 1: …` headings, or else a checklist.
import path from 'node:path';
import { BOLD_LEVEL, type Entry, readEntries } from '../../outline/entries.ts';
import { contextWriter, featureSource } from '../../outline/feature.ts';
import { readTitle, withoutBold } from '../../outline/marks.ts';
import { carveHeadings, isTaskHeading, withoutNumber } from '../../outline/numbered.ts';
import { type PlanFile, planFormat } from '../../outline/plan-file.ts';
import { strayWarnings, taskMaker } from '../../outline/plan-task.ts';
import { orderInSteps } from '../../plan/implied-order.ts';
import type { Source } from '../../source.ts';
import { readChecklist } from './checklist.ts';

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
