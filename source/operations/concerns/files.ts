// Concerns that a file's name, kind or size is enough for: instructions to agents, and junk.
import { posix } from 'node:path';
import type { Concern } from '../../model/work/concerns.ts';
import { concern, type FileChange, LARGE_FILE_BYTES, REPOSITORY_MODE } from './change.ts';

const INSTRUCTIONS: Record<string, RegExp> = {
  'instructions that agents follow':
    /(^|\/)((AGENTS?(\.override)?|CLAUDE|GEMINI)\.md$|REVIEW\.md$|\.(cursor|windsurf|cline)rules\b|\.github\/(copilot-instructions\.md$|(instructions|agents|prompts|skills)\/))|^(agents|claude|gemini)\.md$/,
  "an agent client's settings":
    /(^|\/)(\.(claude|codex|gemini|opencode|cursor|windsurf|agents|github\/(hooks|copilot|extensions))(\/|$)|(\.|\.(github|vscode)\/)mcp\.json$|opencode\.jsonc?$)/,
  'a git hook': /(^|\/)(\.(husky|githooks|git-hooks|lefthook)\/|(\.?lefthook|\.pre-commit-config)\.ya?ml$)/,
};

const PERSONAL =
  /(^|\/)(\.(claude|gemini|github\/copilot)\/settings\.local\.json|CLAUDE\.local\.md|\.aider\.(chat|input)\.history.*)$/;
const PACKAGES =
  /^(.*?\/)??(node_modules|bower_components|\.pnpm-store|\.venv|\.tox|vendor\/bundle|[^/]+(?=\/lib\/[^/]+\/site-packages\/|\/pyvenv\.cfg$)|site-packages)(?=\/)/;
const LINK_MODE = '120000';

const leadsOut = (link: string, target: string): boolean =>
  target.startsWith('/') || /^\.\.(\/|$)/.test(posix.join(link, '..', target));

/** The folder of installed packages that holds this path, if one does. */
export const packagesFolderOf = (path: string): string | undefined => PACKAGES.exec(path)?.[0];

/** `hooksFolder` is the repository's `core.hooksPath`. */
export function instructionConcerns(changes: FileChange[], hooksFolder: string | undefined): Concern[] {
  const kindOf = (path = ''): string | undefined =>
    hooksFolder && path.startsWith(posix.join(hooksFolder, '/'))
      ? 'a git hook'
      : Object.keys(INSTRUCTIONS).find((what) => INSTRUCTIONS[what]?.test(path));
  return changes.flatMap(({ path, before, after }) => {
    const what = kindOf(path) ?? kindOf(before?.path);
    if (!what || (!before && PERSONAL.test(path))) return [];
    const earlier = before?.text.split('\n') ?? [];
    const line = (after?.text.split('\n').findIndex((text, at) => text !== earlier[at]) ?? -1) + 1;
    return concern('instructions', path, `${before ? (after ? 'Changes' : 'Deletes') : 'Adds'} ${what}.`, line || null);
  });
}

export function junkConcerns(changes: FileChange[]): Concern[] {
  const submodules = changes.find(({ path }) => path === '.gitmodules')?.after?.text.match(/(?<=path = ).*/g);
  const whatIs = ({ path, before, after }: FileChange): string | undefined => {
    if (!after) return undefined;
    if (after.mode === LINK_MODE && leadsOut(path, after.text)) return 'a link that leads out of the repository';
    if (after.mode === REPOSITORY_MODE && before?.mode !== after.mode && !submodules?.includes(path))
      return 'a nested repository, whose files would not land';
    if (!before && PERSONAL.test(path)) return "a client's personal settings";
    const isLarge = after.size > LARGE_FILE_BYTES && (before?.size ?? 0) <= LARGE_FILE_BYTES;
    return isLarge ? `a file of ${(after.size / 2 ** 20).toFixed(1)} MiB` : undefined;
  };
  return changes.flatMap((file) => {
    const what = whatIs(file);
    return what ? concern('junk', file.path, `Adds ${what}.`) : [];
  });
}
