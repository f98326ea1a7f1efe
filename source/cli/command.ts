import type { ZodMiniType } from 'zod/mini';
import type { BoardError } from '../model/errors.ts';
import type { Call } from './call.ts';
import type { Flags, NoFlags } from './flags.ts';
import type { SchemaKit } from './schema-kit.ts';

/** What a command gives back. With neither `json` nor `text` it has printed all it wants to. */
export type Reply = {
  json?: unknown;
  /** Called only without --json, so that what text needs is loaded only then. Must make users' text safe. */
  text?: () => string | Promise<string>;
  exitCode?: number;
  /** Nothing was printed and nothing is pending, so the process can save the time of an orderly shutdown. */
  exitsAtOnce?: boolean;
};

export type Schema<T = unknown> = ZodMiniType<T>;

/** Help and completion load every command's file, so `run` imports what is heavy with `await import()`. */
export type Command<F extends Flags = NoFlags> = {
  /** As in `ID [CHOICE]`: brackets mean optional, and `…` any number more. ID is a task, EPIC an epic. */
  args?: string;
  summary: string;
  /** More for its help page. */
  details?: string;
  flags?: F;
  examples: string[];
  /** The shape of its JSON, in words for its help page. */
  output: string;
  /** The same for `agboard schema`. It is handed its parts, so that running the command doesn't load zod. */
  schema?: (kit: SchemaKit) => Schema;
  /** `commands` lists them all, for those that describe the others. */
  run: (call: Call<F>, commands: Entry[]) => Promise<Reply>;
  /** For a command that must answer in its own way even when it is called wrongly. */
  onUsageError?: (error: BoardError, argv: string[]) => Promise<Reply>;
};

/** Gives `run` the types of the command's own flags. */
export const defineCommand = <const F extends Flags = NoFlags>(command: Command<F>): Command<F> => command;

/** A command whose flags are known only at run time, as the catalog holds it. */
type AnyCommand = Omit<Command<Flags>, 'run'> & { run: (call: never, commands: Entry[]) => Promise<Reply> };

export type NamedCommand = AnyCommand & { name: string };

export type Entry = { name: string; load: () => Promise<NamedCommand> };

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
