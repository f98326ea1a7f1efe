// What the plans of one feature share: an epic, and tasks.md beside the documents that it was made from.
import path from 'node:path';
import { epicIdFrom } from '../../model/rules/epics.ts';
import { shorten } from '../../text/length.ts';
import { withCommas } from '../../text/numbers.ts';
import { paragraphs, section } from '../reading/markdown.ts';
import { entryAt, type SourceFolder } from '../reading/source-files.ts';
import { EPIC_PLAN_LENGTH, emptySource, type Source, type SourceEpic, type SourceTask } from '../source.ts';
import type { Warning } from '../warnings.ts';
import { type Entry, isBlank, markdownOf } from './entries.ts';
import { type Carved, type Section, sectionPath, sectionsAround, textOfSections } from './items.ts';
import { withoutBold } from './marks.ts';
import type { PlanFile } from './plan-file.ts';

/** Every task of a section repeats this text, and the epic's plan has the whole of a longer one. */
const INTRODUCTION_LENGTH = 1500;
const MOST_DOCUMENTS = 20;

/** `folder` is a feature, the `specs` folder, or one of `homes`, which hold that. */
export function taskFilesIn(folder: SourceFolder, homes: string[]): string[] {
  const specs = [...homes.map((home) => `${home}/specs`), ...(path.basename(folder.root) === 'specs' ? ['.'] : [])];
  return ['.', ...specs.flatMap((each) => folder.list(each))].map((feature) => `${feature}/tasks.md`);
}

/** The feature is named after the colon in its title, as in `# Tasks: Checkout`, or else by its folder. */
export function featureEpic({ folder }: PlanFile, entries: Entry[], planName: string): SourceEpic {
  const title = entries.find((entry) => entry.level === 1)?.text ?? '';
  const folderName = folder && path.basename(folder.root);
  const name = /[:：]\s*(\S.*)/.exec(withoutBold(title))?.[1] ?? folderName ?? (title || 'Plan');
  const plan = (folder?.has(planName) && folder.attempt(planName, () => folder.text(planName))) || '';
  const id = epicIdFrom(folderName?.replace(/^(\d+-)+/, '') ?? name);
  return { id, name, body: plan.trim(), details: [] };
}

export function fitPlan(file: PlanFile, plan: string, warnings: Warning[]): string {
  const fitted = shorten(plan, EPIC_PLAN_LENGTH);
  const text = `${file.name}: An epic's plan was cut at ${withCommas(EPIC_PLAN_LENGTH)} characters. The rest stays in the source.`;
  if (fitted !== plan) warnings.push({ kind: 'other', text });
  return fitted;
}

const introductionOf = ({ heading, prose }: Section): string => paragraphs(`### ${heading?.text}`, markdownOf(prose));

/** What a title says beyond being a plan's. */
const gistOf = (title: string): string => title.toLowerCase().replace(/implementation|plan|tasks|[^\p{L}\p{N}]/gu, '');

/** The text that no task has in its body joins the epic's plan. */
export function featureSource(
  file: PlanFile,
  { items, sections }: Carved,
  epic: SourceEpic,
  tasks: SourceTask[],
  ownWarnings: Warning[] = [],
): Source {
  const aroundTasks = sectionsAround(items);
  const named = gistOf(shorten(epic.name, INTRODUCTION_LENGTH));
  const isLeft = (each: Section): boolean => {
    if (!aroundTasks.has(each)) return true;
    const isIntroduced = (each.heading?.level ?? 1) > 1;
    if (isIntroduced) return introductionOf(each).length > INTRODUCTION_LENGTH;
    return !each.prose.every(isBlank) || !named.includes(gistOf(each.heading?.text ?? ''));
  };
  const rest = textOfSections(sections.filter(isLeft));
  const warnings = [...(file.folder?.warnings ?? []), ...ownWarnings];
  const lead = epic.body && rest && `---\n\nFrom \`${file.id}\`:`;
  epic.body = fitPlan(file, paragraphs(epic.body, lead, rest), warnings);
  return { ...emptySource(), tasks, epics: [epic], warnings };
}

/** Gives a function for the text that tells a task's agent where it stands in the plan, and what to read. */
export function contextWriter({ id, folder }: PlanFile): (section: Section) => string {
  const isFolder = (name: string): boolean => Boolean(entryAt(folder?.root ?? '', name)?.isDirectory());
  const documents = (folder?.list('.') ?? [])
    .filter(
      (name) =>
        name === path.posix.basename(id) ||
        /^(spec|plan|research|data-model|quickstart|requirements|design|bugfix|proposal)\.md$|^contracts$/.test(name) ||
        (name === 'specs' && folder?.has('proposal.md')),
    )
    .slice(0, MOST_DOCUMENTS)
    .map((name) => `- \`${path.posix.join(path.posix.dirname(id), name)}${isFolder(name) ? '/' : ''}\``);
  const written = new Map<Section, string>();
  const introduce = (each: Section): string =>
    each.heading?.level === 1 ? '' : shorten(introductionOf(each), INTRODUCTION_LENGTH);
  return (place) => {
    const text =
      written.get(place) ??
      paragraphs(
        section('Place in the plan', paragraphs(...sectionPath(place).map(introduce))),
        section('Documents', documents.join('\n')),
      );
    written.set(place, text);
    return text;
  };
}
