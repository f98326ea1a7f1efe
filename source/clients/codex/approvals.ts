// Codex's requests to go beyond its sandbox: what each shows the person, and what it takes as a yes or a no.
import * as z from 'zod/mini';
import type { Assignment, PermissionAnswer, PermissionRequest } from '../driver.ts';
import { maybe, text } from '../driving/loose.ts';
import { isBoardCommand } from '../grants/board-commands.ts';
import { mayEdit } from '../grants/paths.ts';
import { commandRequest } from '../grants/patterns.ts';
import { type Item, unwrapped } from './items.ts';

/** With an `answer`, the person is not asked. */
export type Approval = PermissionRequest & {
  answer?: PermissionAnswer | undefined;
  reply: (isAllowed: boolean) => object;
};

const request = z.object({
  itemId: text,
  kind: z.catch(z.string(), 'command'),
  command: text,
  cwd: text,
  reason: text,
  networkApprovalContext: maybe(z.object({ host: z.string() })),
  grantRoot: text,
  permissions: maybe(z.record(z.string(), z.unknown())),
  serverName: text,
  message: text,
});

type Request = z.infer<typeof request>;

const decision = (isAllowed: boolean): object => ({ decision: isAllowed ? 'accept' : 'decline' });

const FORCED_REMOVAL = /\brm\s(?:[^\n;&|]*\s)?(?:-[a-zA-Z]*f|--force)/;

/**
 * Codex asks before any `rm -f`, even in its sandbox. That request looks just like one to leave the sandbox, so it
 * can't be granted. Without the flag the command runs unasked.
 */
const WITHOUT_FORCE: PermissionAnswer = {
  isAllowed: false,
  reason: 'Nothing of that command ran, because rm has -f in it. Run it again without: `rm` and `rm -r` work here.',
};

function commandApproval(
  { kind, command, cwd, reason, networkApprovalContext: network }: Request,
  { folder, taskId, sandbox }: Assignment,
): Approval {
  const script = unwrapped(command);
  const details = [cwd && cwd !== folder && `(in ${cwd})`, network && `(with network access to ${network.host})`];
  const approval = {
    ...commandRequest(kind === 'writeStdin' ? 'Shell input' : 'Shell', script, details),
    reply: decision,
  };
  if (kind !== 'command' || network) return approval;
  if (isBoardCommand(script, taskId)) return { ...approval, answer: { isAllowed: true } };
  return sandbox && !reason && FORCED_REMOVAL.test(script) ? { ...approval, answer: WITHOUT_FORCE } : approval;
}

/** The request names only its item, whose start has told the changes. */
function editApproval({ grantRoot }: Request, changes: Item['changes'], assignment: Assignment): Approval {
  const filesOf = ({ path, kind }: Item['changes'][number]): string[] => (kind ? [path, kind.move_path] : [path]);
  const shown = changes.map((change) => `${filesOf(change).join(' → ')}\n${change.diff}`);
  return {
    tool: 'Edit',
    text: [...shown, ...(grantRoot ? [`(and all later edits in ${grantRoot})`] : [])].join('\n'),
    answer: !grantRoot && mayEdit(assignment, changes.flatMap(filesOf)) ? { isAllowed: true } : undefined,
    reply: decision,
  };
}

/** Throws for a request that is no approval. */
export function approvalOf(
  method: string,
  params: unknown,
  items: Map<string, Item>,
  assignment: Assignment,
): Approval {
  const asked = z.parse(request, params);
  switch (method) {
    case 'item/commandExecution/requestApproval':
      return commandApproval(asked, assignment);
    case 'item/fileChange/requestApproval':
      return editApproval(asked, items.get(asked.itemId)?.changes ?? [], assignment);
    case 'item/permissions/requestApproval':
      return {
        tool: 'Permissions',
        text: JSON.stringify(asked.permissions, undefined, 2),
        reply: (isAllowed) => ({ permissions: isAllowed ? asked.permissions : {}, scope: 'turn' }),
      };
    case 'mcpServer/elicitation/request':
      return {
        tool: asked.serverName,
        text: asked.message,
        reply: (isAllowed) => ({ action: isAllowed ? 'accept' : 'decline', content: isAllowed ? {} : null }),
      };
    default:
      throw new Error(`agboard does not handle "${method}".`);
  }
}
