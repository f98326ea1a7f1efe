// Which parts a setup is about. Clients share some, and a shared part stays while any client needs it.

import path from 'node:path';
import type { Client, ClientSetup } from '../../clients/client.ts';
import { AGENTS_MD, isInside } from '../../clients/files.ts';
import { CLIENTS } from '../../clients/index.ts';
import { blockPart, markedFilePart } from '../../clients/parts/marked-block.ts';
import type { Part } from '../../clients/parts/part.ts';
import { isSynced } from '../../operations/boards/locate.ts';
import { AGENTS_LINES, SKILL } from './instructions.ts';
import { readProjectFile } from './project-files.ts';

export type SetupRequest = {
  folder: string;
  /** The board. Removing works without one. */
  root: string | undefined;
  clients: Client[];
  withMcp: boolean;
  isRemoval: boolean;
};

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

/** Two parts of one file, as one. If either is the user's own, the other is still added and removed. */
function joined(first: Part, second: Part): Part {
  const ours = (content: string | null): Part[] =>
    [first, second].filter((part) => content === null || !part.isUsers?.(content));
  return {
    file: first.file,
    purpose: `${first.purpose} and ${second.purpose}`,
    add: (content) => ours(content).reduce((text, part) => part.add(text), content) ?? '',
    remove: (content) => ours(content).reduceRight((text, part) => part.remove(text), content),
  };
}

/** Only in the main checkout is a synced board inside the project, at a path that holds in every clone. */
function boardAccessOf({ boardAccess }: ClientSetup, { folder, root, isRemoval }: SetupRequest): Part | undefined {
  const part = boardAccess?.(path.relative(folder, root ?? folder).replaceAll(path.sep, '/'));
  if (isRemoval) return part && mentions(folder, part, /agboard-sandbox/) ? part : undefined;
  return root && isSynced(root) && isInside(folder, root) ? part : undefined;
}

export async function chooseParts(request: SetupRequest): Promise<Part[]> {
  const { folder, clients, withMcp, isRemoval } = request;
  const load = (chosen: Client[]): Promise<ClientSetup[]> => Promise.all(chosen.map((client) => client.loadSetup()));
  const setups = await load(clients);
  const own = setups.flatMap((setup) => {
    const { hooks, mcp } = setup;
    const access = boardAccessOf(setup, request);
    const hasMcp = withMcp || (isRemoval && mentions(folder, mcp, /agboard/));
    if (!hasMcp) return [hooks, skillOf(setup), ...(access ? [access] : [])];
    if (mcp.file === hooks.file) return [joined(hooks, mcp), skillOf(setup)];
    return [hooks, skillOf(setup), access ? joined(mcp, access) : mcp];
  });
  const staying = isRemoval ? (await connectedClients(folder)).filter((client) => !clients.includes(client)) : [];
  const needed = (await load(staying)).flatMap((setup) => [skillOf(setup).file, linesOf(setup).file]);
  const byFile = new Map([...own, ...setups.map(linesOf)].map((part) => [part.file, part]));
  return [...byFile.values()].filter(({ file }) => !needed.includes(file));
}

/** A client's settings may have lost the hook. Its skill still tells then, unless other clients share that. */
export async function clientsOnceSetUp(folder: string): Promise<Client[]> {
  const connected = await connectedClients(folder);
  const skills = await Promise.all(CLIENTS.map(async (client) => skillOf(await client.loadSetup())));
  const isOwnAndThere = (skill: Part | undefined): boolean =>
    skill !== undefined &&
    skills.filter(({ file }) => file === skill.file).length === 1 &&
    mentions(folder, skill, /agboard/);
  return CLIENTS.filter((client, place) => connected.includes(client) || isOwnAndThere(skills[place]));
}
