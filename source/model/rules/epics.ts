import type { Epic } from '../board.ts';
import { LIMITS } from '../limits.ts';
import type { EpicEdit } from '../requests/inputs.ts';

/** The wanted ID if it is free, or else that ID with a number from 2 after it. */
export function freeEpicId(wish: string, taken: { has: (id: string) => boolean }): string {
  let id = wish;
  for (let copy = 2; taken.has(id); copy++) id = `${wish.slice(0, LIMITS.epicId - 7).replace(/-$/, '')}-${copy}`;
  return id;
}

export function editedEpic(epic: Epic, { name, color, body, priority }: EpicEdit): Epic {
  return {
    ...epic,
    name: name ?? epic.name,
    color: color ?? epic.color,
    body: body ?? epic.body,
    ...(priority && { priority, priorityError: false }),
  };
}

const LENGTH = 16;
const FILLERS = new Set(['A', 'AN', 'AND', 'EPIC', 'FOR', 'IN', 'OF', 'ON', 'THE', 'TO', 'WITH']);
const OPENERS = new Set(['ADD', 'CREATE', 'IMPLEMENT', 'IMPROVE', 'MAKE']);

/** The first telling words of a name, short enough for a card. A name with no Latin letter gives `EPIC`. */
export function epicIdFrom(name: string): string {
  const all =
    name
      .normalize('NFKD')
      .replace(/[\p{M}'’]/gu, '')
      .toUpperCase()
      .match(/[A-Z0-9]+/g) ?? [];
  const telling = all.filter((word, index) => !FILLERS.has(word) && !(index === 0 && OPENERS.has(word)));
  const words = telling.length > 0 ? telling : all;
  const [first = 'EPIC', ...others] = /^\d/.test(words[0] ?? '') ? ['EPIC', ...words] : words;
  let id = first.slice(0, LENGTH);
  for (const word of others) {
    if (id.length + 1 + word.length > LENGTH) break;
    id += `-${word}`;
  }
  return id;
}
