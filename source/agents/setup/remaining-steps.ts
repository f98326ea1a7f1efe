// What only the user can do.

import fs from 'node:fs';
import path from 'node:path';
import { AGENTS_MD } from '../../clients/files.ts';
import { currentBranch } from '../../operations/versioning/branch.ts';
import { ignoreRules } from '../../operations/versioning/ignored-files.ts';
import type { SetupRequest } from './choose-parts.ts';
import { type FileChange, isChange } from './plan.ts';

function isOnPath(): boolean {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  // npx and npm scripts put a folder on the PATH that the clients won't have.
  return folders.some((folder) => !folder.includes('node_modules') && fs.existsSync(path.join(folder, 'agboard')));
}

async function clientSteps(request: SetupRequest, plan: FileChange[]): Promise<Array<string | false>> {
  const { clients, folder, root = folder, withMcp } = request;
  const agentsMd = plan.find(({ part }) => part.file === AGENTS_MD)?.after ?? '';
  const setups = await Promise.all(clients.map((client) => client.loadSetup()));
  return setups.flatMap((setup) => setup.remainingSteps({ folder, root, withMcp, agentsMd }));
}

async function ignoredSteps({ folder }: SetupRequest, plan: FileChange[]): Promise<string[]> {
  const files = new Set(plan.map(({ target }) => path.relative(folder, target)));
  return [...(await ignoreRules(folder, [...files]))].map(
    ([rule, hidden]) =>
      `Git ignores ${hidden.join(' and ')}, by the rule ${rule}, so new worktrees and clones will go without. Change the rule, or use \`git add --force\`.`,
  );
}

export async function remainingSteps(request: SetupRequest, plan: FileChange[]): Promise<string[]> {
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
    ...(await ignoredSteps(request, plan)),
    ...(await clientSteps(request, plan)),
  ].filter((step) => step !== false);
}
