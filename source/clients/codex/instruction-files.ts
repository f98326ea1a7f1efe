import fs from 'node:fs';
import path from 'node:path';
import { AGENTS_MD, ancestors, statFile } from '../files.ts';

/** How much of the AGENTS.md files Codex reads, unless it is told otherwise. */
export const CODEX_BUDGET_BYTES = 32 * 1024;
const CODEX_OVERRIDE = 'AGENTS.override.md';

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
