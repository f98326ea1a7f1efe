// What agboard needs to know of an agent client. Each client's folder fills this in.
import type { Driver } from './driver.ts';
import type { Part } from './parts/part.ts';

/** The hook loads this after every tool call, so it holds only plain values. The rest loads when it is needed. */
export type Client = {
  /** As in `--agent NAME`. It is also the program's name, and the start of its agents' names. */
  name: string;
  /** The product's name, for messages. */
  title: string;
  /** The variables that hold the conversation's ID in an agent's shell. The first one that is set counts. */
  sessionVariables: string[];
  /** A variable that marks an agent's shell even without those. */
  shellVariable?: string;
  /** A subagent's shell has the subagent's own ID in those variables, and not its parent's. */
  namesSubagents?: boolean;
  /** The key in an MCP call's `_meta` that holds the conversation's ID. */
  mcpSessionKey?: string;
  /** It reads a hook's `additionalContext` at the top of the reply, and not under `hookSpecificOutput`. */
  hasFlatHookReply?: boolean;
  /** `agboard setup` connects it without being asked to by name. */
  isSetUpByDefault?: boolean;
  /** The files and folders of a project that hold its permissions, hooks and servers, in lower case. */
  settingsPaths: string[];
  /** Words after `--` that let a plain `run` get its work done, for the help's example. */
  exampleWords?: string;
  loadSetup: () => Promise<ClientSetup>;
  loadLauncher: () => Promise<Launcher>;
  /** How `run --jobs` talks to it. */
  loadDriver: () => Promise<Driver>;
};

/** The part of a client that a runner needs. `program` is for one whose program has another name. */
export type RunnableClient = Pick<Client, 'name' | 'title' | 'loadLauncher' | 'loadDriver'> & {
  program?: string;
  model?: string | undefined;
};

/** What `agboard setup` writes into a project for a client. */
export type ClientSetup = {
  hooks: Part;
  mcp: Part;
  /** Lets the client's sandbox write a synced board, given the board's path from the project. */
  boardAccess?: (relativeRoot: string) => Part;
  /** Where the client looks for skills, relative to the project. */
  skillsFolder: string;
  /** The file of instructions that it reads, if that is not AGENTS.md. */
  instructionsFile?: string;
  /** What only the user can do. A step that does not apply is `false`. */
  remainingSteps: (project: SetUpProject) => Array<string | false>;
};

type SetUpProject = {
  folder: string;
  /** The board's folder. */
  root: string;
  withMcp: boolean;
  /** The project's AGENTS.md, as setup leaves it. */
  agentsMd: string;
};

/** How a plain `run` starts a client. No argument may widen what the agent is allowed to do. */
export type Launcher = {
  /** Whether the client gives its model the whole of the folder's AGENTS.md by itself. */
  readsAgentsMd: (folder: string) => boolean;
  /** The client can be told to leave its own copy of AGENTS.md out, when the prompt has one. */
  canSkipAgentsMd: boolean;
  /** `args` come before the user's own. Unless they hand over the prompt, it goes into the first message. */
  start: (briefing: Briefing) => { args: string[]; hasPrompt: boolean };
};

export type Briefing = {
  folder: string;
  taskId: number;
  prompt: string;
  promptFile: string;
  /** The prompt holds the folder's AGENTS.md. */
  hasAgentsMd: boolean;
};
