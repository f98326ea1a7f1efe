// Whether a client gives its model the working folder's AGENTS.md by itself.

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { CODEX_BUDGET_BYTES } from '../model/clients.ts';
import { AGENTS_MD } from './prompt/agents-md.ts';

const CLAUDE_FILES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
const CODEX_OVERRIDE = 'AGENTS.override.md';

/** The folder itself comes first. */
function ancestors(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

/** A file that can't be examined is one that the client can't read either. */
function statFile(file: string): fs.Stats | undefined {
  try {
    fs.accessSync(file, fs.constants.R_OK);
    const stats = fs.statSync(file);
    return stats.isFile() ? stats : undefined;
  } catch {
    return undefined;
  }
}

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

export function claudeReadsAgentsMd(folder: string): boolean {
  return statFile(path.join(folder, AGENTS_MD)) !== undefined && !claudeReadsInstead(folder);
}

/**
 * Codex reads one file in each folder from the repository's top down, until its budget is spent.
 * `budgetWithout` is the budget that would stop it just before the folder's AGENTS.md, if it gets that far.
 */
export function codexReading(folder: string): { isWhole: boolean; budgetWithout?: number } {
  const size = statFile(path.join(folder, AGENTS_MD))?.size;
  if (size === undefined || statFile(path.join(folder, CODEX_OVERRIDE))) return { isWhole: false };
  const folders = ancestors(folder);
  const top = folders.findIndex((each) => fs.existsSync(path.join(each, '.git')));
  const spent = folders
    .slice(1, top + 1)
    .map((each) => statFile(path.join(each, CODEX_OVERRIDE)) ?? statFile(path.join(each, AGENTS_MD)))
    .reduce((sum, stats) => sum + (stats?.size ?? 0), 0);
  return { isWhole: spent + size <= CODEX_BUDGET_BYTES, budgetWithout: Math.min(spent, CODEX_BUDGET_BYTES) };
}
