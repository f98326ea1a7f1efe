// Claude Code applies the user's own rules first, and asks about the rest. This answers it.
import type { Assignment, DriverHost } from '../driver.ts';
import { denialMessage } from '../driving/messages.ts';
import { isBoardCommand } from '../grants/board-commands.ts';
import { mayEdit, mayRead } from '../grants/paths.ts';
import type { ToolRequest } from './stream.ts';

const EDITING_TOOLS = ['Edit', 'Write', 'NotebookEdit'];
const READING_TOOLS = ['Read', 'Grep'];
/** The user has a rule to be asked, or Claude Code holds the file to be sensitive. */
const ALWAYS_ASKED = ['rule', 'hook', 'safetyCheck'];

function isGranted(
  { tool_name: tool, input, decision_reason_type: cause }: ToolRequest,
  assignment: Assignment,
): boolean {
  if (ALWAYS_ASKED.includes(cause)) return false;
  if (tool === 'Bash') return typeof input.command === 'string' && isBoardCommand(input.command);
  const files = [input.file_path, input.notebook_path, input.path].filter((file) => typeof file === 'string');
  if (EDITING_TOOLS.includes(tool)) return mayEdit(assignment, files);
  return READING_TOOLS.includes(tool) && mayRead(assignment, files);
}

function wholeText({ tool_name: tool, input }: ToolRequest): string {
  const isPlainCommand = tool === 'Bash' && !input.dangerouslyDisableSandbox;
  return isPlainCommand ? String(input.command) : JSON.stringify(input, undefined, 2);
}

export async function permissionReply(
  request: ToolRequest,
  assignment: Assignment,
  host: DriverHost,
  withdrawn: AbortSignal,
): Promise<object> {
  const answer = isGranted(request, assignment)
    ? { isAllowed: true }
    : await host.askPermission({ tool: request.tool_name, text: wholeText(request) }, withdrawn);
  return answer.isAllowed
    ? { behavior: 'allow', updatedInput: request.input }
    : { behavior: 'deny', message: denialMessage(answer) };
}
