// The branch that work lands on. The checkout that has it is only ever fast-forwarded.
import fs from 'node:fs';
import { allCheckouts, checkoutOf, readOrEmpty, unfinishedOperation } from '../checkout.ts';
import { askGit } from '../run.ts';
import { gitLine } from './ask.ts';
import { tryAsUser, type Workplace } from './steps.ts';

export function branchTip(folder: string, branch: string): Promise<string | undefined> {
  return askGit(folder, ['rev-parse', '--verify', '--quiet', `refs/heads/${branch}^{commit}`]);
}

/** A branch that is being rebased or bisected looks checked out nowhere, and ending that would undo a landing. */
function unfinishedWork(folder: string, branch: string, holder: string): string | undefined {
  const ref = `refs/heads/${branch}`;
  const checkout = checkoutOf(folder);
  for (const { top, gitFolder } of checkout ? allCheckouts(checkout) : []) {
    const rebased = ['rebase-merge/head-name', 'rebase-apply/head-name', 'rebase-merge/update-refs'];
    if (rebased.some((file) => readOrEmpty(gitFolder, file).split('\n').includes(ref))) {
      return `A rebase of ${branch} is under way in ${top}.`;
    }
    if (readOrEmpty(gitFolder, 'BISECT_START') === branch) return `A bisect of ${branch} is under way in ${top}.`;
  }
  const holding = holder ? checkoutOf(holder) : undefined;
  const operation = holding && unfinishedOperation(holding);
  return operation && `A git ${operation} is under way in ${holder}.`;
}

export type Advance = { kind: 'advanced' } | { kind: 'moved' } | { kind: 'blocked'; cause: string };

/** Moves the branch from `parent` to its child `commit`, unless it is elsewhere by now. */
export async function advanceBranch(
  place: Workplace,
  branch: string,
  parent: string,
  commit: string,
): Promise<Advance> {
  const ref = `refs/heads/${branch}`;
  const format = '--format=%(objectname) %(worktreepath)';
  const [tip, ...words] = (await gitLine(place.folder, ['for-each-ref', format, ref])).split(' ');
  const holder = fs.existsSync(words.join(' ')) ? words.join(' ') : '';
  const cause = unfinishedWork(place.folder, branch, holder);
  if (cause) return { kind: 'blocked', cause };
  if (tip !== parent) return { kind: 'moved' };

  // By default a fast-forward overwrites ignored files, and the user's settings may make it stash or squash.
  const careful = ['--ff-only', '--no-squash', '--no-overwrite-ignore', '--no-autostash', '--no-verify-signatures'];
  const { output } = holder
    ? await tryAsUser({ ...place, folder: holder }, ['merge', '--quiet', ...careful, commit])
    : await tryAsUser(place, ['update-ref', '-m', 'agboard: land', ref, commit, parent]);
  const now = await branchTip(place.folder, branch);
  if (now === commit) return { kind: 'advanced' };
  if (now !== parent) return { kind: 'moved' };
  const files = [...output.matchAll(/^\t(.+)$/gm)].map(([, file]) => file);
  const inTheWay = `Files in ${holder} that are not committed are in the way: ${files.join(', ')}.`;
  return { kind: 'blocked', cause: files.length > 0 ? inTheWay : output };
}
