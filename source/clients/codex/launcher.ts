// Which files of instructions Codex reads by itself, and how a plain `run` gives it the rest.
import fs from 'node:fs';
import path from 'node:path';
import type { Launcher } from '../client.ts';
import { AGENTS_MD, ancestors, statFile } from '../files.ts';

/** How much of the AGENTS.md files Codex reads, unless it is told otherwise. */
export const CODEX_BUDGET_BYTES = 32 * 1024;
const CODEX_OVERRIDE = 'AGENTS.override.md';

/** One in each folder, from the repository's top down. */
function filesRead(folder: string): string[] {
  const folders = ancestors(folder);
  const top = folders.findIndex((each) => fs.existsSync(path.join(each, '.git')));
  return folders
    .slice(0, Math.max(top, 0) + 1)
    .flatMap((each) => [CODEX_OVERRIDE, AGENTS_MD].map((name) => path.join(each, name)).find(statFile) ?? [])
    .reverse();
}

/** What Codex would read by itself, less the folder's AGENTS.md if the prompt has that. */
export function codexInstructions(folder: string, hasAgentsMd: boolean): string {
  return filesRead(folder)
    .filter((file) => !hasAgentsMd || file !== path.join(folder, AGENTS_MD))
    .map((file) => `# ${file}\n\n${fs.readFileSync(file).subarray(0, CODEX_BUDGET_BYTES)}`)
    .join('\n\n');
}

/**
 * Codex reads its files until its budget is spent.
 * `budgetWithout` is the budget that would stop it just before the folder's AGENTS.md, if it gets that far.
 */
export function codexReading(folder: string): { isWhole: boolean; budgetWithout?: number } {
  const size = statFile(path.join(folder, AGENTS_MD))?.size;
  if (size === undefined || statFile(path.join(folder, CODEX_OVERRIDE))) return { isWhole: false };
  const spent = filesRead(folder)
    .slice(0, -1)
    .reduce((sum, file) => sum + (statFile(file)?.size ?? 0), 0);
  return { isWhole: spent + size <= CODEX_BUDGET_BYTES, budgetWithout: Math.min(spent, CODEX_BUDGET_BYTES) };
}

/** Linux takes 128 KiB in one argument. On Windows, the cmd script that npm installs takes 8,191 characters in all. */
const ARGUMENT_BYTES = process.platform === 'win32' ? 4000 : 100_000;

/** A JSON string is a TOML string too, but for DEL and lone surrogates. */
const tomlString = (text: string): string => JSON.stringify(Buffer.from(text).toString()).replaceAll('\x7f', '\\u007f');

export const launcher: Launcher = {
  readsAgentsMd: (folder) => codexReading(folder).isWhole,
  canSkipAgentsMd: true,
  start({ folder, prompt, hasAgentsMd }) {
    // This adds to Codex's stock instructions, which `model_instructions_file` would replace.
    const instructions = `developer_instructions=${tomlString(prompt)}`;
    const hasPrompt = Buffer.byteLength(instructions) <= ARGUMENT_BYTES;
    // Stop Codex reading just before AGENTS.md, or it would add its own copy, perhaps cut, to the one in the prompt.
    const budget = hasAgentsMd ? codexReading(folder).budgetWithout : undefined;
    const settings = [hasPrompt && instructions, budget !== undefined && `project_doc_max_bytes=${budget}`];
    return { args: ['exec', ...settings.flatMap((setting) => (setting ? ['--config', setting] : []))], hasPrompt };
  },
};
