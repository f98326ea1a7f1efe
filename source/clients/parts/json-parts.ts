import { isDeepStrictEqual } from 'node:util';
import { cut, EMPTY_JSON, insert, type Path, replace, valueAt } from './json-edits.ts';
import type { Content, Part } from './part.ts';

export const HOOK_EVENTS = ['SessionStart', 'SubagentStart', 'UserPromptSubmit', 'PostToolUse', 'SessionEnd'];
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
): { path: Path; isAlone: boolean } | undefined {
  for (const [group, entry] of listAt(valueAt(text, ['hooks']), event).entries()) {
    const hooks = listAt(entry, 'hooks');
    const hook = hooks.findIndex((each) => isWanted(Object(each).command));
    if (hook !== -1) return { path: ['hooks', event, group, 'hooks', hook], isAlone: hooks.length === 1 };
  }
  return undefined;
}

type HookOptions = {
  events?: string[];
  /** On Windows the client runs `commandWindows` in place of `command`. */
  hasWindowsCommand?: boolean;
  /** The client takes a hook's timeout in milliseconds, and not in seconds. */
  countsMilliseconds?: boolean;
};

export function hooksPart(client: string, file: string, options: HookOptions = {}): Part {
  const { events = HOOK_EVENTS, hasWindowsCommand, countsMilliseconds } = options;
  const call = `agboard hook --agent ${client} --live`;
  // The file is committed, so the command must succeed for a teammate who has no agboard.
  // PowerShell 5.1 has no `||`, and cmd has no `;`. Either can start cmd.
  const [withOr, withSemicolon] = [`${call} || exit 0`, `${call}; exit 0`];
  const command = hasWindowsCommand ? withOr : withSemicolon;
  const commandWindows = hasWindowsCommand ? `cmd /d /c "${withOr}"` : undefined;
  const timeout = TIMEOUT_SECONDS * (countsMilliseconds ? 1000 : 1);
  const entry = { hooks: [{ type: 'command', command, commandWindows, timeout }] };
  const isStandard = (each: unknown): boolean => each === withOr || each === withSemicolon;

  const withHook = (text: string, event: string): string => {
    const path = findHook(text, event, isStandard)?.path;
    if (!path) return findHook(text, event, isLiveHook) ? text : insert(text, ['hooks', event], undefined, entry);
    // An earlier release may have written the entry.
    const updated = replace(text, [...path, 'command'], command);
    const lacksWindows = commandWindows && valueAt(text, [...path, 'commandWindows']) === undefined;
    return lacksWindows ? insert(updated, path, 'commandWindows', commandWindows) : updated;
  };
  const withoutHook = (text: string, event: string): string => {
    const found = findHook(text, event, isStandard);
    return found ? withoutHook(cut(text, found.isAlone ? found.path.slice(0, -2) : found.path), event) : text;
  };
  return {
    file,
    purpose: 'live hook',
    add: (content) => events.reduce(withHook, orEmpty(content)),
    remove: removing((text) => events.reduceRight(withoutHook, text)),
  };
}

const SERVER = { command: 'agboard', args: ['mcp'] };

/** `key` is where the file lists its servers. */
export function mcpServerPart(file: string, key = 'mcpServers', server: object = SERVER): Part {
  const serverIn = (content: Content): unknown => valueAt(orEmpty(content), [key, 'agboard']);
  return {
    file,
    purpose: 'MCP server',
    add: (content) => (serverIn(content) ? content : insert(orEmpty(content), [key], 'agboard', server)),
    remove: removing((text) => cut(text, [key, 'agboard'])),
    isUsers: (content) => serverIn(content) !== undefined && !isDeepStrictEqual(serverIn(content), server),
  };
}
