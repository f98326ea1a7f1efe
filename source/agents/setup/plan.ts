// Every change is worked out before any is made, so that one unusable file leaves all of them as they were.

import { CLIENTS, type Client } from '../../model/clients.ts';
import { BoardError } from '../../model/errors.ts';
import { type Receipt, readReceipt, saveReceipt } from '../../operations/briefing/setup-receipt.ts';
import { CLAUDE_MCP, hooksPart } from './json-parts.ts';
import { type Content, type Part, Unusable } from './part.ts';
import { checkWritable, readProjectFile, writeProjectFile } from './project-files.ts';
import { AGENTS_MD, CODEX_MCP, skillPart } from './text-parts.ts';

const PARTS: Record<Client, { hooks: Part; skill: Part; mcp: Part }> = {
  claude: { hooks: hooksPart('claude', '.claude/settings.json'), skill: skillPart('.claude/skills'), mcp: CLAUDE_MCP },
  codex: { hooks: hooksPart('codex', '.codex/hooks.json'), skill: skillPart('.agents/skills'), mcp: CODEX_MCP },
};

export type SetupRequest = {
  folder: string;
  /** The board. Removing works without one. */
  root: string | undefined;
  clients: Client[];
  withMcp: boolean;
  isRemoval: boolean;
};

/** `kept`: the user has changed that part, or has their own. */
export type Action = 'create' | 'update' | 'delete' | 'unchanged' | 'kept';

export type FileChange = { part: Part; target: string; before: Content; after: Content; action: Action };

/** Goes by the text, so that a file which this run doesn't change can't make it fail. */
function mentions(folder: string, { file }: Part, words: RegExp): boolean {
  try {
    return words.test(readProjectFile(folder, file).content ?? '');
  } catch {
    return false;
  }
}

function partsOf({ folder, clients, withMcp, isRemoval }: SetupRequest): Part[] {
  const parts = clients.flatMap((client) => {
    const { hooks, skill, mcp } = PARTS[client];
    return withMcp || (isRemoval && mentions(folder, mcp, /agboard/)) ? [hooks, skill, mcp] : [hooks, skill];
  });
  const isStillNeeded =
    isRemoval && CLIENTS.some((each) => !clients.includes(each) && mentions(folder, PARTS[each].hooks, /agboard hook/));
  return isStillNeeded ? parts : [...parts, AGENTS_MD];
}

function actionOf(before: Content, after: Content): Action {
  if (before === after) return 'unchanged';
  if (before === null) return 'create';
  return after === null ? 'delete' : 'update';
}

function planFile(part: Part, { folder, isRemoval }: SetupRequest, receipt: Receipt): FileChange {
  const { target, content: before } = readProjectFile(folder, part.file);
  if (before !== null && part.isUsers?.(before)) return { part, target, before, after: before, action: 'kept' };
  let after = isRemoval ? part.remove(before) : part.add(before);
  const noted = receipt[target];
  if (isRemoval && after !== before && noted?.stripped === after) after = noted.original;
  return { part, target, before, after, action: actionOf(before, after) };
}

export function planSetup(request: SetupRequest): FileChange[] {
  const receipt = request.root ? readReceipt(request.root) : {};
  return partsOf(request).map((part) => {
    try {
      return planFile(part, request, receipt);
    } catch (error) {
      if (!(error instanceof Unusable)) throw error;
      throw new BoardError(
        'file_invalid',
        `${part.file} ${error.message}.`,
        'Nothing was changed. Mend it, and run setup again.',
      );
    }
  });
}

export const isChange = ({ before, after }: FileChange): boolean => before !== after;

export async function applySetup({ folder, root, isRemoval }: SetupRequest, plan: FileChange[]): Promise<void> {
  const changes = plan.filter(isChange);
  for (const { target } of changes) checkWritable(target);
  const receipt = root ? readReceipt(root) : {};
  for (const { part, target, before, after } of changes) {
    await writeProjectFile(folder, target, after);
    // Bringing an earlier setup up to date says nothing about what was there before it.
    if (!isRemoval && part.remove(before) !== before) continue;
    delete receipt[target];
    const stripped = part.remove(after);
    if (!isRemoval && before !== null && stripped !== before) receipt[target] = { stripped, original: before };
  }
  if (root && changes.length > 0) saveReceipt(root, receipt);
}
