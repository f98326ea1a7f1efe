// A project's ignore rules, such as `tasks/` or `*.log`, are written for its code, and can hide board files by accident.
import path from 'node:path';
import { ignoreRules } from '../../git/ignore-rules.ts';
import { gitRecords } from '../../git/run.ts';
import { isMainFile } from '../../merge/board/snapshots.ts';
import { LOCAL } from '../../store/local/local-state.ts';

export { ignoreRules };

const OTHER_BOARD_FILES = /^(\.gitignore|\.gitattributes|prompt\.md|tasks\/\d+\/assets\/[^./][^/]*)$/;

/**
 * Untracked files. `visible` are those that git lists, and `hidden` are the board's own files that an ignore rule
 * covers.
 */
export async function untrackedFiles(
  root: string,
  indexFile?: string,
): Promise<{ visible: string[]; hidden: string[] }> {
  const list = (rule: string): Promise<string[]> =>
    gitRecords(root, ['ls-files', '--others', '-z', `--exclude=${LOCAL}/`, rule], { indexFile });
  const [visible, all] = await Promise.all([list('--exclude-standard'), list('--')]);
  const isVisible = new Set(visible);
  const hidden = all.filter((file) => !isVisible.has(file) && (isMainFile(file) || OTHER_BOARD_FILES.test(file)));
  return { visible, hidden };
}

/** Each rule that hides one of `files`, in words, with the first file that it hides. */
async function rulesHiding(root: string, files: string[]): Promise<Map<string, string>> {
  const rules = await ignoreRules(root, files, { evenTracked: true });
  return new Map([...rules].map(([rule, [first = '']]) => [rule, first]));
}

/** The rule that ignores the board's whole folder. It may be meant to keep the board private, so it is respected. */
export async function ruleHidingBoard(root: string): Promise<string | undefined> {
  const [rule] = (await rulesHiding(root, [`../${path.basename(root)}`])).keys();
  return rule;
}

export async function rulesHidingFiles(root: string): Promise<Map<string, string>> {
  return rulesHiding(root, (await untrackedFiles(root)).hidden);
}
