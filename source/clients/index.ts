import { claude } from './claude/index.ts';
import type { Client } from './client.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { gemini } from './gemini/index.ts';
import { opencode } from './opencode/index.ts';

/** The agent clients that agboard knows by name. */
export const CLIENTS: Client[] = [claude, codex, gemini, opencode, copilot];

export const CLIENT_NAMES: string[] = CLIENTS.map(({ name }) => name);

export const SETTINGS_PATHS: string[] = CLIENTS.flatMap(({ settingsPaths }) => settingsPaths);

/** Editing these would let an agent give itself permissions, or start a program through a hook. */
export const GUARDED_PATHS: string[] = ['.git', ...SETTINGS_PATHS];

export function findClient(name: string | undefined): Client | undefined {
  return CLIENTS.find((client) => client.name === name?.toLowerCase());
}

/** As in "A, B or C". */
export function listed(words: string[], conjunction: 'and' | 'or'): string {
  return words.length > 1 ? `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1)}` : words.join('');
}

/** Of the clients that a bare `agboard setup` connects. */
export function clientTitles(conjunction: 'and' | 'or'): string {
  return listed(
    CLIENTS.filter((client) => client.isSetUpByDefault).map(({ title }) => title),
    conjunction,
  );
}
