import type { Launcher } from '../client.ts';
import { codexReading } from './instruction-files.ts';

export const launcher: Launcher = {
  readsAgentsMd: (folder) => codexReading(folder).isWhole,
  canSkipAgentsMd: true,
  guidance: `Work through your tools until the task is finished. Read the code before you change it, follow its conventions, edit files \
with apply_patch, and run the project's checks. Keep changes that you did not make, and run no destructive command unless the task asks for it.`,
  args({ folder, promptFile, hasAgentsMd }) {
    // A JSON string is a TOML string too.
    const args = ['exec', '--config', `model_instructions_file=${JSON.stringify(promptFile)}`];
    // Stop Codex reading just before AGENTS.md, or it would add its own copy, perhaps cut, to the one in the prompt.
    const budget = hasAgentsMd ? codexReading(folder).budgetWithout : undefined;
    return budget === undefined ? args : [...args, '--config', `project_doc_max_bytes=${budget}`];
  },
};
