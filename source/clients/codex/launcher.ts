import type { Launcher } from '../client.ts';
import { codexReading } from './instruction-files.ts';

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
