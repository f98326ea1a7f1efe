// How the runner and a client's driver talk. The runner owns the process, and the driver owns the protocol.
import type { Readable, Writable } from 'node:stream';
import type { Question } from '../model/task.ts';
import type { Role } from '../model/team/roles.ts';
import type { Pause, Usage } from '../model/team/work.ts';
import type { AgentSandbox } from '../operations/sandbox/agent.ts';

export type AgentEvent =
  | { kind: 'conversation'; id: string; model?: string | undefined }
  | { kind: 'message'; text: string }
  | { kind: 'tool'; tool: string; text: string }
  /** The end of a tool's result, or a line that is no part of the protocol. A partial one is a piece of a stream. */
  | { kind: 'output'; text: string; isPartial?: boolean }
  /** All that this try has used so far, without the conversation's earlier tries. */
  | { kind: 'usage'; usage: Usage };

/** What one try is about. */
export type Assignment = {
  /** What the agent is there for, which decides its first message. */
  role: Role;
  /** What it may do to the worktree unasked. One that may only read is put in its client's read-only mode. */
  access: 'write' | 'read';
  /** A JSON Schema for the last message. Codex's service takes only closed objects in which every key is required. */
  resultSchema?: object | undefined;
  taskId: number;
  /** Where the agent starts, which may be a subfolder of `worktree`. */
  folder: string;
  worktree: string;
  /** The repository's main checkout, whose trust the worktree shares. */
  checkout: string;
  /** For a client that can confine its commands. Undefined if the person has turned the sandbox off. */
  sandbox: AgentSandbox | undefined;
  /** Folders outside the worktree that the agent's `agboard` commands write to. */
  writableFolders: string[];
  /** Paths that an agent may not edit unasked, at any depth of the worktree. */
  guardedPaths: string[];
  prompt: string;
  promptFile: string;
  /** The prompt holds the text of AGENTS.md already. */
  hasAgentsMd: boolean;
  /** Undefined leaves the choice to the client. */
  model?: string | undefined;
  /** The user's words after `--`. */
  words: string[];
  /** Go on with this conversation, with `news` as its next message. If that fails, start anew from the prompt. */
  resume?: { conversationId: string; news: string; usedBefore: Usage } | undefined;
  /** What is left of the task's budget. */
  budgetUsd?: number | undefined;
};

export type AgentProcess = {
  stdin: Writable;
  stdout: Readable;
  /** Settles when the process and all that it started have ended. `ending` completes "The agent …". */
  exited: Promise<{ ending: string; isCleanExit: boolean }>;
  /** Sends SIGINT to the process alone. */
  interrupt: () => void;
  /** Ends it and all that it started. */
  end: () => Promise<void>;
};

/** `text` is the whole request, such as the command. `patterns` cover it, from the widest to the narrowest. */
export type PermissionRequest = { tool: string; text: string; patterns?: string[] };

export type PermissionAnswer = { isAllowed: boolean; reason?: string | undefined };

/** Unless the driver calls `onHeard`, the comment is told again when the conversation is resumed. With `isWorded`, `text` is the whole message. */
export type Comment = { text: string; isWorded?: boolean; onHeard: () => void };

/** What the runner does for a driver. */
export type DriverHost = {
  /** Starts a program in the assignment's folder, with the task's variables. Its stderr goes to the log. */
  start: (file: string, args: string[], env?: Record<string, string>) => Promise<AgentProcess>;
  report: (event: AgentEvent) => void;
  /** Waits for the person, or until the client withdraws the request. */
  askPermission: (request: PermissionRequest, withdrawn: AbortSignal) => Promise<PermissionAnswer>;
  /** Puts a question on the task. The driver then ends the try, and the answer comes as news on resuming. */
  askQuestion: (question: Question) => Promise<void>;
  /** `deliver` gets each comment that a person writes during the try, once. */
  onComment: (deliver: (comment: Comment) => void) => void;
  /** Whether the try would fail if it ended now. */
  isUnfinished: () => Promise<boolean>;
  /** For a turn that has ended: the message that starts one more, if the work is unfinished. A try gets one. */
  nudge: () => Promise<string | undefined>;
  /** Tells the person, once in a run. */
  notice: (message: string) => void;
  /** The try must end. The driver has a second to collect a last result, and then its processes are ended. */
  signal: AbortSignal;
};

export type Outage = { cause: Exclude<Pause['cause'], 'failures'>; until: string | null };

export type DriverResult = {
  /** Completes "The agent …". */
  ending: string;
  isCleanExit: boolean;
  /** No task is at fault: the client can't work just now. That lasts until that time, if it gave one. */
  outage?: Outage;
};

export type Driver = {
  reportsCost: boolean;
  reportsTokens: boolean;
  /** Throws for words after `--` that the client can't be given. */
  checkWords?: (words: string[]) => void;
  /** Runs one try. The runner ends whatever processes are left when this settles. */
  drive: (assignment: Assignment, host: DriverHost) => Promise<DriverResult>;
  /** The command that opens the client's own interface on a conversation. */
  takeoverCommand?: (conversationId: string, boardFolder: string) => string[];
};
