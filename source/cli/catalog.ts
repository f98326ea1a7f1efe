import type { Call } from './call.ts';
import type { AnyCommand, Entry, NamedCommand, Reply } from './command.ts';

/** By name: one word, or two for a member of a family, as in `ac add`. Each is loaded only when it is needed. */
export type Group = { title: string; commands: Record<string, () => Promise<AnyCommand>> };

export type Catalog = {
  groups: Group[];
  everyday: Record<string, string[]>;
  withoutCommand: (call: Call) => Promise<Reply>;
};

export function entriesOf(groups: Group[]): Entry[] {
  return groups
    .flatMap(({ commands }) => Object.entries(commands))
    .map(([name, load]) => ({ name, load: async () => ({ name, ...(await load()) }) }));
}

export function loadAll(entries: Entry[]): Promise<NamedCommand[]> {
  return Promise.all(entries.map(({ load }) => load()));
}
