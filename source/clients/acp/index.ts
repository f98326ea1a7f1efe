import type { RunnableClient } from '../client.ts';
import { pipedLauncher } from '../launch.ts';

/** For `--acp -- COMMAND`, where the user's words are the whole command. */
export function acpClient(program: string): RunnableClient {
  return {
    name: 'acp',
    title: 'A command given to --acp',
    program,
    // Nothing is known of the files that it reads, so it gets AGENTS.md in its prompt.
    loadLauncher: async () => pipedLauncher({ readsAgentsMd: false }),
    loadDriver: async () => (await import('./driver.ts')).acpDriver({ command: () => [], reportsCost: false }),
  };
}
