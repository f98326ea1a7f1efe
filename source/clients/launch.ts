import type { Briefing, Launcher, RunnableClient } from './client.ts';
import { hasAgentsMd } from './files.ts';

export type Launch = { file: string; args: string[]; input: string };

/** Every known client takes this flag. */
export const modelFlag = (model: string | undefined): string[] => (model ? ['--model', model] : []);

/** For a client that takes its prompt on stdin, runs one turn and exits. */
export function pipedLauncher({ readsAgentsMd, args = [] }: { readsAgentsMd: boolean; args?: string[] }): Launcher {
  return {
    readsAgentsMd: (folder) => readsAgentsMd && hasAgentsMd(folder),
    canSkipAgentsMd: false,
    start: () => ({ args, hasPrompt: false }),
  };
}

/** How a plain `run` starts its agent. `words` are the user's: more arguments for a client, or else the whole command. */
export async function launchOf(client: RunnableClient | null, words: string[], briefing: Briefing): Promise<Launch> {
  if (client === null) return { file: words[0] ?? '', args: words.slice(1), input: briefing.prompt };
  const { args, hasPrompt } = (await client.loadLauncher()).start(briefing);
  // The first message goes on stdin, because one of the user's flags could take an argument for its value.
  const order = `Work on task ${briefing.taskId} of the agboard board, as your instructions describe.\n`;
  return {
    file: client.name,
    args: [...args, ...modelFlag(client.model), ...words],
    input: hasPrompt ? order : `${order}\n${briefing.prompt}`,
  };
}
