// A project's ignore rules, such as `tasks/` or `*.log`, are written for its code, and can hide board files by accident.
import path from 'node:path';
import { gitRecords, runGit } from '../../git/run.ts';
import { isMainFile } from '../../merge/board/snapshots.ts';
import { LOCAL } from '../../store/local-state.ts';

const OTHER_BOARD_FILES = /^(\.gitignore|\.gitattributes|prompt\.md|tasks\/\d+\/assets\/[^./][^/]*)$/;

/** The files that git doesn't track yet: the board's own whatever is ignored, and others unless they are ignored. */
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
  const input = files.map((file) => `${file}\0`).join('');
  const { stdout } = await runGit(root, ['check-ignore', '--verbose', '--no-index', '-z', '--stdin'], { input });
  const rules = new Map<string, string>();
  for (const [, source, line, pattern = '', file = ''] of `${stdout}`.matchAll(/(.*?)\0(.*?)\0(.*?)\0(.*?)\0/gs)) {
    const rule = `\`${pattern}\` at ${source}:${line}`;
    if (!pattern.startsWith('!') && !rules.has(rule)) rules.set(rule, file);
  }
  return rules;
}

/** Such a rule may be meant to keep the board private, so nothing goes past it. */
export async function ruleHidingBoard(root: string): Promise<string | undefined> {
  const [rule] = (await rulesHiding(root, [`../${path.basename(root)}`])).keys();
  return rule;
}

export async function rulesHidingFiles(root: string): Promise<Map<string, string>> {
  return rulesHiding(root, (await untrackedFiles(root)).hidden);
}
