import { isDeepStrictEqual } from 'node:util';
import { cut, EMPTY_JSON, insert, valueAt } from './json-edits.ts';
import type { Content, Part } from './part.ts';

export const HOOK_EVENTS = ['SessionStart', 'SubagentStart', 'UserPromptSubmit', 'PostToolUse'];
/** Longer than the hook's own limit, so that the hook gets to say why it gave up. */
const TIMEOUT_SECONDS = 15;

const orEmpty = (content: Content): string => (content?.trim() ? content : EMPTY_JSON);

function removing(change: (text: string) => string): Part['remove'] {
  return (content) => {
    const after = change(orEmpty(content));
    if (after === orEmpty(content)) return content;
    return after === EMPTY_JSON ? null : after;
  };
}

function listAt(value: unknown, key: string): unknown[] {
  const list: unknown = Object(value)[key];
  return Array.isArray(list) ? list : [];
}

/** The user may have given the entry more flags, or a path to the command. */
const isLiveHook = (command: unknown): boolean => /agboard\S* hook .*--live\b/.test(String(command));

function findHook(
  text: string,
  event: string,
  isWanted: (command: unknown) => boolean,
): { group: number; hook?: number } | undefined {
  for (const [group, entry] of listAt(valueAt(text, ['hooks']), event).entries()) {
    const hooks = listAt(entry, 'hooks');
    const hook = hooks.findIndex((each) => isWanted(Object(each).command));
    if (hook !== -1) return hooks.length === 1 ? { group } : { group, hook };
  }
  return undefined;
}

export function hooksPart(client: string, file: string, events = HOOK_EVENTS): Part {
  // The file is committed, so the command must succeed for a teammate who has no agboard.
  const command = `agboard hook --agent ${client} --live || exit 0`;
  const entry = { hooks: [{ type: 'command', command, timeout: TIMEOUT_SECONDS }] };
  const withHook = (text: string, event: string): string =>
    findHook(text, event, isLiveHook) ? text : insert(text, ['hooks', event], undefined, entry);
  const withoutHook = (text: string, event: string): string => {
    const found = findHook(text, event, (each) => each === command);
    if (!found) return text;
    const inGroup = found.hook === undefined ? [] : ['hooks', found.hook];
    return withoutHook(cut(text, ['hooks', event, found.group, ...inGroup]), event);
  };
  return {
    file,
    purpose: 'live hook',
    add: (content) => events.reduce(withHook, orEmpty(content)),
    remove: removing((text) => events.reduceRight(withoutHook, text)),
  };
}

const SERVER = { command: 'agboard', args: ['mcp'] };
const SERVER_PATH = ['mcpServers', 'agboard'];
const serverIn = (content: Content): unknown => valueAt(orEmpty(content), SERVER_PATH);

export const mcpServerPart = (file: string): Part => ({
  file,
  purpose: 'MCP server',
  add: (content) => (serverIn(content) ? content : insert(orEmpty(content), ['mcpServers'], 'agboard', SERVER)),
  remove: removing((text) => cut(text, SERVER_PATH)),
  isUsers: (content) => serverIn(content) !== undefined && !isDeepStrictEqual(serverIn(content), SERVER),
});
