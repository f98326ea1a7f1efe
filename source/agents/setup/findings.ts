// What `doctor` says of agents' clients. A project that uses none hears nothing of them.

import type { Client } from '../../clients/client.ts';
import { CLIENT_NAMES, findClient, listed } from '../../clients/index.ts';
import { BOARD_FILE, type Problem, taskFile, warning } from '../../model/board.ts';
import { isBoardError } from '../../model/errors.ts';
import { agentsNamedIn, isModelName } from '../../model/team/agent-choice.ts';
import { locateBoard } from '../../operations/boards/locate.ts';
import { readBoard } from '../../operations/reading/lists.ts';
import { installedAmong } from '../../operations/team/launch.ts';
import { clientsOnceSetUp } from './choose-parts.ts';
import { isChange, planSetup } from './plan.ts';

async function setupTrouble(root: string, folder: string, client: Client): Promise<string[]> {
  try {
    const plan = await planSetup({ folder, root, clients: [client], withMcp: false, isRemoval: false });
    const files = plan.filter(isChange).map(({ part }) => part.file);
    if (files.length === 0) return [];
    return [
      `The setup for ${client.title} is missing or outdated in ${files.join(', ')}. Run \`agboard setup --agent ${client.name}\`.`,
    ];
  } catch (error) {
    if (!isBoardError(error)) throw error;
    return [`${error.message} Mend it, and run \`agboard setup\`.`];
  }
}

async function setupFindings(root: string, folder: string): Promise<Problem[]> {
  if (root !== (await locateBoard(folder).catch(() => undefined))) return [];
  const troubles = new Set<string>();
  for (const client of await clientsOnceSetUp(folder))
    for (const trouble of await setupTrouble(root, folder, client)) troubles.add(trouble);
  return [...troubles].map((trouble) => warning(BOARD_FILE, trouble));
}

async function labelFindings(root: string): Promise<Problem[]> {
  const open = (await readBoard(root).catch(() => undefined))?.open.values() ?? [];
  const installed = installedAmong(root, CLIENT_NAMES);
  return [...open].flatMap(({ id, labels }) => {
    const agents = agentsNamedIn(labels);
    const named = agents.map(({ name }) => name);
    if (agents.length > 0 && agents.every(({ model }) => model && !isModelName(model)))
      return warning(taskFile(id), "What follows the client in its label is no model's name. No runner takes it.");
    if (named.length === 0 || named.some((name) => installed.includes(name))) return [];
    const why = named.some(findClient) ? 'is not on the PATH' : `is none of ${listed(CLIENT_NAMES, 'and')}`;
    return warning(
      taskFile(id),
      `Its label keeps it for ${listed(named, 'or')}, which ${why}. No runner here takes it.`,
    );
  });
}

export async function clientFindings(root: string, folder: string): Promise<Problem[]> {
  return [...(await setupFindings(root, folder)), ...(await labelFindings(root))];
}
