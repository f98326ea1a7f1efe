import type { Launcher, RunnableClient } from '../client.ts';

/** Nothing is known of the files that it reads, so it gets AGENTS.md in its prompt. */
const launcher: Launcher = {
  readsAgentsMd: () => false,
  canSkipAgentsMd: false,
  start: () => ({ args: [], hasPrompt: false }),
};

/** For `--acp -- COMMAND`, where the user's words are the whole command. */
export function acpClient(program: string): RunnableClient {
  return {
    name: 'acp',
    title: 'A command given to --acp',
    program,
    loadLauncher: async () => launcher,
    loadDriver: async () => (await import('./driver.ts')).acpDriver({ command: () => [], reportsCost: false }),
  };
}
