// Which files of instructions Claude Code reads by itself, and how a plain `run` gives it the rest.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Launcher } from '../client.ts';
import { AGENTS_MD, ancestors, hasAgentsMd, statFile } from '../files.ts';

const CLAUDE_FILES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];

/** Whether `file` is `target`, perhaps under another name, or has an `@path` import that leads to it. */
function leadsTo(file: string, target: string, seen: Set<string>): boolean {
  if (file === target) return true;
  const [stats, targetStats] = [statFile(file), statFile(target)];
  if (!stats || seen.has(file)) return false;
  if (stats.ino === targetStats?.ino && stats.dev === targetStats.dev) return true;
  seen.add(file);
  const prose = fs.readFileSync(file, 'utf8').replace(/```[\s\S]*?```|`[^`\n]*`/g, '');
  const imports = prose.match(/(?<=(?:^|\s)@)\S+\.md\b/g) ?? [];
  return imports.some((name) => leadsTo(path.resolve(path.dirname(file), name), target, seen));
}

/**
 * The file that Claude Code reads in place of the folder's AGENTS.md, which need not exist yet.
 * Any CLAUDE.md at or above the folder does that, except the user's own and an empty one.
 */
export function claudeReadsInstead(folder: string): string | undefined {
  const target = path.join(folder, AGENTS_MD);
  const personal = path.join(os.homedir(), '.claude', 'CLAUDE.md');
  const rivals = ancestors(folder)
    .flatMap((each) => CLAUDE_FILES.map((name) => path.join(each, name)))
    .filter((file) => file !== personal && statFile(file)?.size);
  return rivals.some((file) => leadsTo(file, target, new Set())) ? undefined : rivals[0];
}

/** Work that moves to another worktree is lost to its task. */
export const NO_OWN_WORKTREES = '--disallowedTools=EnterWorktree,ExitWorktree';

export const launcher: Launcher = {
  readsAgentsMd: (folder) => hasAgentsMd(folder) && !claudeReadsInstead(folder),
  // Its setting to leave a file out also loses the files that AGENTS.md imports.
  canSkipAgentsMd: false,
  start: ({ promptFile }) => ({
    args: ['--print', NO_OWN_WORKTREES, '--append-system-prompt-file', promptFile],
    hasPrompt: true,
  }),
};
