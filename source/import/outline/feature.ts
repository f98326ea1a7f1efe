// What spec-kit and Kiro share: a folder for each feature, with tasks.md beside the documents that it was made from.
import path from 'node:path';
import { shorten } from '../../text/length.ts';
import { epicIdFrom } from '../plan/epic-id.ts';
import { paragraphs, section } from '../reading/markdown.ts';
import { entryAt, type SourceFolder } from '../reading/source-files.ts';
import { EPIC_PLAN_LENGTH, type SourceEpic } from '../source.ts';
import { type Entry, markdownOf } from './entries.ts';
import { type Section, sectionPath } from './items.ts';
import { withoutBold } from './marks.ts';
import type { PlanFile } from './plan-file.ts';

/** Every task of a section repeats this text, and the plan's file has the rest. */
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
  const id = epicIdFrom(folderName?.replace(/^\d+-/, '') ?? name);
  return { id, name, body: shorten(plan.trim(), EPIC_PLAN_LENGTH), details: [] };
}

/** Gives a function for the text that tells a task's agent where it stands in the plan, and what to read. */
export function contextWriter({ id, folder }: PlanFile): (section: Section) => string {
  const isFolder = (name: string): boolean => Boolean(entryAt(folder?.root ?? '', name)?.isDirectory());
  const documents = (folder?.list('.') ?? [])
    .filter(
      (name) =>
        name === path.posix.basename(id) ||
        /^(spec|plan|research|data-model|quickstart|requirements|design|bugfix)\.md$|^contracts$/.test(name),
    )
    .slice(0, MOST_DOCUMENTS)
    .map((name) => `- \`${path.posix.join(path.posix.dirname(id), name)}${isFolder(name) ? '/' : ''}\``);
  const written = new Map<Section, string>();
  const introduce = ({ heading, prose }: Section): string =>
    heading?.level === 1 ? '' : shorten(paragraphs(`### ${heading?.text}`, markdownOf(prose)), INTRODUCTION_LENGTH);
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
