// What only the user can do.

import fs from 'node:fs';
import path from 'node:path';
import { CODEX_BUDGET_BYTES } from '../../model/clients.ts';
import { currentBranch } from '../../operations/versioning/branch.ts';
import { claudeReadsInstead } from '../instruction-files.ts';
import { type FileChange, isChange, type SetupRequest } from './plan.ts';
import { isInside } from './project-files.ts';

function isOnPath(): boolean {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  // npx and npm scripts put a folder on the PATH that the clients won't have.
  return folders.some((folder) => !folder.includes('node_modules') && fs.existsSync(path.join(folder, 'agboard')));
}

function claudeSteps({ folder, withMcp }: SetupRequest): Array<string | false> {
  const rival = claudeReadsInstead(folder);
  return [
    'Claude Code: start a new session. To spare prompts, allow Bash(agboard:*) in /permissions.',
    withMcp && 'Claude Code: approve the agboard server when asked, or in /mcp.',
    rival !== undefined &&
      `Claude Code reads ${path.relative(folder, rival)} instead of AGENTS.md. Put the line @AGENTS.md in this project's CLAUDE.md.`,
  ];
}

function codexSteps({ folder, root = folder }: SetupRequest, plan: FileChange[]): Array<string | false> {
  const agentsMd = plan.find(({ part }) => part.file === 'AGENTS.md')?.after ?? '';
  const when = isInside(folder, root) ? 'for agents in linked worktrees' : 'since the board is outside this folder';
  return [
    'Codex: trust this project, then trust the hooks in /hooks. Until then it skips them silently.',
    `Codex: ${when}, add ${JSON.stringify(root)} to sandbox_workspace_write.writable_roots in ~/.codex/config.toml.`,
    Buffer.byteLength(agentsMd.slice(0, agentsMd.indexOf('agboard:end') + 1)) > CODEX_BUDGET_BYTES &&
      "Codex reads only the first 32 KiB of AGENTS.md. Move agboard's lines nearer to the top.",
  ];
}

export function remainingSteps(request: SetupRequest, plan: FileChange[]): string[] {
  const kept = plan
    .filter(({ action }) => action === 'kept')
    .map(
      ({ part }) =>
        `${part.file}: agboard's part was changed or is your own, so it stays. ${request.isRemoval ? 'Delete it if you want it gone.' : 'Delete it and run setup again for the standard one.'}`,
    );
  if (request.isRemoval) return kept;
  const plainHooks = plan
    .filter(({ part, after }) => part.file.endsWith('.json') && /agboard hook(?![^"]*--live)/.test(after ?? ''))
    .map(
      ({ part }) => `${part.file} also runs the hook without --live, which repeats the whole table. Remove that entry.`,
    );
  return [
    !isOnPath() && 'agboard is not on your PATH, so the hook will do nothing. Install it globally.',
    ...kept,
    ...plainHooks,
    plan.some(isChange) &&
      currentBranch(request.folder) !== undefined &&
      'Commit these files, or agents in new worktrees and clones will not have them.',
    ...(request.clients.includes('claude') ? claudeSteps(request) : []),
    ...(request.clients.includes('codex') ? codexSteps(request, plan) : []),
  ].filter((step) => step !== false);
}
