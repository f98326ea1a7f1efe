// Claude Code applies the user's own rules first, and asks about the rest. This answers it.
import type { Assignment, DriverHost, PermissionRequest } from '../driver.ts';
import { denialMessage } from '../driving/messages.ts';
import { isBoardCommand } from '../grants/board-commands.ts';
import { mayEdit, mayRead } from '../grants/paths.ts';
import { commandRequest } from '../grants/patterns.ts';
import type { Settings, ToolRequest } from './stream.ts';

const EDITING_TOOLS = ['Edit', 'Write', 'NotebookEdit'];
const READING_TOOLS = ['Read', 'Grep'];
/** The user has a rule to be asked, or Claude Code holds the file to be sensitive. */
const ALWAYS_ASKED = ['rule', 'hook', 'safetyCheck'];

/**
 * Claude Code asks about any command that it can't parse, as with a loop or a heredoc, though it would run in the sandbox.
 * It has then applied none of the user's rules, so a command that holds the words of one is left to the person.
 */
function staysInSandbox(command: string, settings: Settings | undefined): boolean {
  if (!settings?.sandbox.enabled || !settings.sandbox.autoAllowBashIfSandboxed) return false;
  const { ask = [], deny = [] } = settings.permissions ?? {};
  const rules = [...ask, ...deny].flatMap((rule) => /^Bash(?:\((.*)\))?$/s.exec(rule)?.slice(1) ?? []);
  const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const used = new Set(wordsOf(command));
  return ![...rules, ...settings.sandbox.excludedCommands].some((rule = '') =>
    wordsOf(rule.replace(/\w+\*|\*\w+/g, '')).every((word) => used.has(word)),
  );
}

async function isGranted(
  { tool_name: tool, input, decision_reason_type: cause }: ToolRequest,
  assignment: Assignment,
  readSettings: () => Promise<Settings | undefined>,
): Promise<boolean> {
  if (ALWAYS_ASKED.includes(cause)) return false;
  if (tool === 'Bash' && typeof input.command === 'string') {
    if (assignment.sandbox && input.dangerouslyDisableSandbox) return false;
    if (isBoardCommand(input.command, assignment.taskId)) return true;
    return assignment.sandbox !== undefined && staysInSandbox(input.command, await readSettings());
  }
  const files = [input.file_path, input.notebook_path, input.path].filter((file) => typeof file === 'string');
  if (EDITING_TOOLS.includes(tool)) return mayEdit(assignment, files);
  return READING_TOOLS.includes(tool) && mayRead(assignment, files);
}

function wholeRequest({ tool_name: tool, input }: ToolRequest): PermissionRequest {
  if (tool !== 'Bash') return { tool, text: JSON.stringify(input, undefined, 2) };
  return commandRequest(input.dangerouslyDisableSandbox ? 'Bash outside the sandbox' : tool, String(input.command));
}

export async function permissionReply(
  request: ToolRequest,
  assignment: Assignment,
  host: DriverHost,
  withdrawn: AbortSignal,
  readSettings: () => Promise<Settings | undefined>,
): Promise<object> {
  const answer = (await isGranted(request, assignment, readSettings))
    ? { isAllowed: true }
    : await host.askPermission(wholeRequest(request), withdrawn);
  return answer.isAllowed
    ? { behavior: 'allow', updatedInput: request.input }
    : { behavior: 'deny', message: denialMessage(answer) };
}
