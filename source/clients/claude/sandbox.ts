// Claude Code's own sandbox, in which commands run unasked.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { AgentSandbox } from '../../operations/sandbox/agent.ts';
import { findProgram } from '../../processes/find-program.ts';
import { realPath } from '../../processes/sandbox/policy.ts';
import { shellQuoted } from '../../processes/shells.ts';
import type { Assignment } from '../driver.ts';
import { allBut } from '../files.ts';

/** Why Claude Code can't be given its sandbox, if it can't. */
export function sandboxObstacle({ sandbox, words }: Assignment): string | undefined {
  if (!sandbox) return 'the sandbox is off';
  if (words.some((word) => /^--settings(=|$)/.test(word))) return "your --settings replace agboard's";
  if (process.platform === 'linux' && !findProgram('socat', '/'))
    return 'its sandbox needs socat (`sudo apt install socat`)';
  return undefined;
}

/** What its commands read of Claude Code itself, which is also their `rg`. */
function ownFiles(): string[] {
  const folder = process.env.CLAUDE_CONFIG_DIR || path.join(os.homedir(), '.claude');
  const program = realPath(findProgram('claude', '/') ?? '');
  return [
    ...['shell-snapshots', 'skills', 'plugins'].map((name) => path.join(folder, name)),
    ...(program ? [program] : []),
  ];
}

export function sandboxSettings(sandbox: AgentSandbox, { writableFolders }: Assignment): object {
  const { read, write, hide } = sandbox.places;
  // By itself, Claude Code lets a worktree's commands write to its repository, and so move any branch.
  const repository = sandbox.gitFolder ? allBut(sandbox.gitFolder, writableFolders) : [];
  return {
    sandbox: {
      enabled: true,
      failIfUnavailable: true,
      autoAllowBashIfSandboxed: true,
      network: { allowLocalBinding: true },
      filesystem: {
        denyRead: hide,
        allowRead: [...read, ...write, ...ownFiles()],
        allowWrite: write,
        denyWrite: repository,
      },
      credentials: { envVars: sandbox.hiddenVariables.map((name) => ({ name, mode: 'deny' })) },
    },
  };
}

/** Claude Code runs this script before each command. Its hooks and servers, which are not confined, keep their caches. */
export function variablesScript({ variables }: AgentSandbox): string {
  const own = process.env.CLAUDE_ENV_FILE;
  const lines = Object.entries(variables).map(([name, value]) => `export ${name}=${shellQuoted(value)}`);
  return [...(own && fs.existsSync(own) ? [fs.readFileSync(own, 'utf8')] : []), ...lines, ''].join('\n');
}
