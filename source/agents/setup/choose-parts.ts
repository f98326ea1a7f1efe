// Which parts a setup is about. Clients share some, and a shared part stays while any client needs it.
import type { Client, ClientSetup } from '../../clients/client.ts';
import { AGENTS_MD } from '../../clients/files.ts';
import { CLIENTS } from '../../clients/index.ts';
import { blockPart, markedFilePart } from '../../clients/parts/marked-block.ts';
import type { Part } from '../../clients/parts/part.ts';
import { AGENTS_LINES, SKILL } from './instructions.ts';
import type { SetupRequest } from './plan.ts';
import { readProjectFile } from './project-files.ts';

const comment = (text: string): string => `<!-- ${text} -->`;
const skillOf = ({ skillsFolder }: ClientSetup): Part =>
  markedFilePart(`${skillsFolder}/agboard/SKILL.md`, 'skill', SKILL, comment);
const linesOf = ({ instructionsFile = AGENTS_MD }: ClientSetup): Part =>
  blockPart(instructionsFile, 'a few lines', AGENTS_LINES, comment);

/** Searches the text without parsing it, so that a broken file which this run doesn't change can't make it fail. */
function mentions(folder: string, { file }: Part, words: RegExp): boolean {
  try {
    return words.test(readProjectFile(folder, file).content ?? '');
  } catch {
    return false;
  }
}

async function connectedClients(folder: string): Promise<Client[]> {
  const hooks = await Promise.all(CLIENTS.map(async (client) => (await client.loadSetup()).hooks));
  return CLIENTS.filter((_, place) => hooks[place] && mentions(folder, hooks[place], /agboard hook/));
}

/** Without --agent: the usual clients, and any other that is set up here already. */
export async function defaultClients(folder: string): Promise<Client[]> {
  const connected = await connectedClients(folder);
  return CLIENTS.filter((client) => client.isSetUpByDefault || connected.includes(client));
}

/** Two parts of one file, as one. If the second is the user's own, the first is still added and removed. */
function joined(first: Part, second: Part): Part {
  const isUsers = (content: string | null): boolean => content !== null && Boolean(second.isUsers?.(content));
  return {
    file: first.file,
    purpose: `${first.purpose} and ${second.purpose}`,
    add: (content) => (isUsers(content) ? first.add(content) : second.add(first.add(content))),
    remove: (content) => first.remove(isUsers(content) ? content : second.remove(content)),
  };
}

export async function chooseParts({ folder, clients, withMcp, isRemoval }: SetupRequest): Promise<Part[]> {
  const load = (chosen: Client[]): Promise<ClientSetup[]> => Promise.all(chosen.map((client) => client.loadSetup()));
  const setups = await load(clients);
  const own = setups.flatMap((setup) => {
    const { hooks, mcp } = setup;
    if (!withMcp && !(isRemoval && mentions(folder, mcp, /agboard/))) return [hooks, skillOf(setup)];
    return mcp.file === hooks.file ? [joined(hooks, mcp), skillOf(setup)] : [hooks, skillOf(setup), mcp];
  });
  const staying = isRemoval ? (await connectedClients(folder)).filter((client) => !clients.includes(client)) : [];
  const needed = (await load(staying)).flatMap((setup) => [skillOf(setup).file, linesOf(setup).file]);
  const byFile = new Map([...own, ...setups.map(linesOf)].map((part) => [part.file, part]));
  return [...byFile.values()].filter(({ file }) => !needed.includes(file));
}
