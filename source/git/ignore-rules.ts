import { runGit } from './run.ts';

/**
 * The rules that hide any of `files`, each named with its place, and the files that it hides. A file that git tracks
 * counts only with `evenTracked`. Outside a repository nothing is hidden.
 */
export async function ignoreRules(
  cwd: string,
  files: string[],
  { evenTracked = false } = {},
): Promise<Map<string, string[]>> {
  const args = ['check-ignore', '--verbose', '-z', '--stdin', ...(evenTracked ? ['--no-index'] : [])];
  const { stdout } = await runGit(cwd, args, { input: files.map((file) => `${file}\0`).join('') });
  const rules = new Map<string, string[]>();
  for (const [, source, line, pattern = '', file = ''] of `${stdout}`.matchAll(/(.*?)\0(.*?)\0(.*?)\0(.*?)\0/gs)) {
    if (pattern.startsWith('!')) continue;
    const rule = `\`${pattern}\` at ${source}:${line}`;
    const hidden = rules.get(rule) ?? [];
    hidden.push(file);
    rules.set(rule, hidden);
  }
  return rules;
}
