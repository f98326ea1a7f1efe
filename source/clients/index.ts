import { claude } from './claude/index.ts';
import type { Client } from './client.ts';
import { codex } from './codex/index.ts';

/** The agent clients that agboard knows by name. */
export const CLIENTS: Client[] = [claude, codex];

export const CLIENT_NAMES: string[] = CLIENTS.map(({ name }) => name);

export function findClient(name: string | undefined): Client | undefined {
  return CLIENTS.find((client) => client.name === name);
}

/** As in "A, B or C". */
export function listed(words: string[], conjunction: 'and' | 'or'): string {
  return words.length > 1 ? `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1)}` : words.join('');
}

export function clientTitles(conjunction: 'and' | 'or'): string {
  return listed(
    CLIENTS.map(({ title }) => title),
    conjunction,
  );
}
