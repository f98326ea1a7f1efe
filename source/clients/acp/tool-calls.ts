// An agent's tool calls in the Agent Client Protocol: what each does, and whether it needs the person.
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Assignment, PermissionRequest } from '../driver.ts';
import { isBoardCommand } from '../grants/board-commands.ts';
import { mayEdit, mayRead } from '../grants/paths.ts';
import { commandRequest } from '../grants/patterns.ts';

const EDITING = ['edit', 'delete', 'move'];
const READING = ['read', 'search'];

export function toolName({ kind }: ToolCallUpdate): string {
  if (kind === 'execute') return 'Shell';
  return kind && kind !== 'other' ? kind.charAt(0).toUpperCase() + kind.slice(1) : 'Tool';
}

/** In some clients the model writes the title, so it counts as the command only where it is known to be. */
export function commandOf({ kind, rawInput, title }: ToolCallUpdate, isTitleCommand: boolean): string | undefined {
  const command: unknown = Object(rawInput).command ?? (isTitleCommand ? title : undefined);
  return kind === 'execute' && typeof command === 'string' ? command : undefined;
}

const diffsOf = ({ content }: ToolCallUpdate) => (content ?? []).filter((part) => part.type === 'diff');

function filesOf(call: ToolCallUpdate): string[] {
  return [...new Set([...(call.locations ?? []), ...diffsOf(call)].map(({ path }) => path))];
}

/** A title is often only the tool's name, or what it asks for. */
export const summaryOf = (call: ToolCallUpdate): string => filesOf(call).join(', ') || (call.title ?? '');

export function textOf({ content }: ToolCallUpdate): string {
  const parts = (content ?? []).map((part) =>
    part.type === 'content' && part.content.type === 'text' ? part.content.text : '',
  );
  return parts.filter(Boolean).join('\n');
}

export function isGranted(call: ToolCallUpdate, command: string | undefined, assignment: Assignment): boolean {
  if (command !== undefined) return isBoardCommand(command, assignment.taskId);
  if (EDITING.includes(call.kind ?? '')) return mayEdit(assignment, filesOf(call));
  return READING.includes(call.kind ?? '') && mayRead(assignment, filesOf(call));
}

export function wholeRequest(call: ToolCallUpdate, command: string | undefined, folder: string): PermissionRequest {
  const { cwd, workdir = cwd } = Object(call.rawInput);
  if (command !== undefined)
    return commandRequest(toolName(call), command, [workdir && workdir !== folder && `(in ${workdir})`]);
  const details = call.rawInput
    ? [JSON.stringify(call.rawInput, undefined, 2)]
    : [textOf(call), ...diffsOf(call).map(({ newText }) => newText)];
  const lines = [call.title, ...filesOf(call), ...details];
  return { tool: toolName(call), text: lines.filter(Boolean).join('\n') };
}
