// The built board of a team's project, in a real pseudo-terminal.
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { stopRunners } from '../../source/operations/team/agents.ts';
import { COMMAND } from './project.ts';
import { openTerminal } from './terminal.mjs';

/** The board refuses to settle what has only just come up, so a test reads for as long as a quick person. */
export const read = (milliseconds = 600) => sleep(milliseconds);

export async function open(team, { env, ...options } = {}) {
  const terminal = openTerminal(process.execPath, [COMMAND], {
    cwd: team.folder,
    env: { ...team.env, ...env },
    ...options,
  });
  onTestFinished(async () => {
    terminal.close();
    // A runner that the board has started outlives it.
    await stopRunners(team.session);
  });
  await terminal.waitFor('? keys');
  return terminal;
}
