// How each kind of agent is started. No argument here may widen what an agent is allowed to do.

import { claudeReadsAgentsMd, codexReading } from '../agents/instruction-files.ts';
import type { Client } from '../model/clients.ts';

type Briefing = { folder: string; taskId: number; prompt: string; promptFile: string; hasAgentsMd: boolean };
export type Launch = { file: string; args: string[]; input: string };

export function readsAgentsMd(client: Client | null, folder: string): boolean {
  if (client === 'claude') return claudeReadsAgentsMd(folder);
  return client === 'codex' && codexReading(folder).isWhole;
}

function codexArgs({ folder, promptFile, hasAgentsMd }: Briefing): string[] {
  // A JSON string is a TOML string too.
  const args = ['exec', '--config', `model_instructions_file=${JSON.stringify(promptFile)}`];
  const budget = hasAgentsMd ? codexReading(folder).budgetWithout : undefined;
  // Otherwise Codex would add its own, perhaps cut, copy to the one in the prompt.
  return budget === undefined ? args : [...args, '--config', `project_doc_max_bytes=${budget}`];
}

/** `words` are the user's: more arguments for a client, or else the whole command. */
export function launchOf(client: Client | null, words: string[], briefing: Briefing): Launch {
  if (client === null) return { file: words[0] ?? '', args: words.slice(1), input: briefing.prompt };
  const own =
    client === 'claude' ? ['--print', '--append-system-prompt-file', briefing.promptFile] : codexArgs(briefing);
  // On stdin, where none of the user's flags can take it for a value.
  const input = `Work on task ${briefing.taskId} of the agboard board, as your instructions describe.\n`;
  return { file: client, args: [...own, ...words], input };
}
