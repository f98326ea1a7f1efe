import type { ZodMiniType } from 'zod/mini';
import type { BoardError } from '../model/errors.ts';
import type { Call } from './call.ts';
import type { SchemaKit } from './schema-kit.ts';

export type Flag = {
  help: string;
  /** What the value is called in help. A flag without one is a switch. */
  value?: string;
  choices?: readonly string[];
  isRepeatable?: boolean;
  /** Also takes `-` for stdin, and has a `--…-file` twin. */
  isLongText?: boolean;
  /** Also has a `--no-…` form. */
  isNegatable?: boolean;
};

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
export type Command = {
  /** As in `ID [CHOICE]`: brackets mean optional, and `…` any number more. ID is a task, EPIC an epic. */
  args?: string;
  summary: string;
  /** More for its help page. */
  details?: string;
  flags?: Record<string, Flag>;
  examples: string[];
  /** The shape of its JSON, in words for its help page. */
  output: string;
  /** The same for `agboard schema`. It is handed its parts, so that running the command doesn't load zod. */
  schema?: (kit: SchemaKit) => Schema;
  run: (call: Call) => Promise<Reply>;
  /** For a command that must answer in its own way even when it is called wrongly. */
  onUsageError?: (error: BoardError, argv: string[]) => Promise<Reply>;
};

export type NamedCommand = Command & { name: string };
