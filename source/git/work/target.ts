// Moving the branch that work lands on, together with the checkout that has it: wholly, or not at all.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  allCheckouts,
  type Checkout,
  checkoutOf,
  readOrEmpty,
  sharedGitFolder,
  unfinishedOperation,
} from '../checkout.ts';
import { askGit, gitLine, runGit, type Workplace } from './ask.ts';
import { keepUnder } from './commits.ts';
import { treeOfFiles } from './snapshot.ts';
import { changesBetween } from './trees.ts';

/** A branch that is being rebased or bisected looks checked out nowhere, and ending that would undo a landing. */
function unfinishedWork(own: Checkout, branch: string, isHolder: boolean): string | undefined {
  const ref = `refs/heads/${branch}`;
  for (const { top, gitFolder } of allCheckouts(own)) {
    const rebased = ['rebase-merge/head-name', 'rebase-apply/head-name', 'rebase-merge/update-refs'];
    if (rebased.some((file) => readOrEmpty(gitFolder, file).split('\n').includes(ref))) {
      return `A rebase of ${branch} is under way in ${top}.`;
    }
    if (readOrEmpty(gitFolder, 'BISECT_START') === branch) return `A bisect of ${branch} is under way in ${top}.`;
  }
  const operation = isHolder ? unfinishedOperation(own) : undefined;
  return operation && `A git ${operation} is under way in ${own.top}.`;
}

const NOTE = 'agboard-landing';
export const LANDING_ACTION = 'agboard: land';

// `git merge` moves whichever branch is checked out by then, and a full disk stops it halfway. This script holds the
// index's lock, so that the user's git can't switch branches, and the real index stays as it was until the branch has
// moved. It is one process, which runs to its end even if agboard is killed. Its last line of output is the outcome.
const SCRIPT = `!f() {
  mode=$1 ref=$2 parent=$3 commit=$4 index=$5/index note=$5/${NOTE} copy=$5/${NOTE}.index
  changed() { git diff-tree -r -z --no-renames --name-only "$@" $parent $commit; }
  head_is() { [ "$(git symbolic-ref -q HEAD)" = "$ref" ] && echo on || echo off; }
  end() { rm -f "$copy" "$copy.lock" "$note" "$index.lock"; printf '\\n%s' $1; exit; }
  undo() {
    changed --diff-filter=A | xargs -0 rm -f -- 2>/dev/null
    changed | git checkout-index -f -q -z --stdin 2>/dev/null
    [ -z "$(in_the_way)" ] || end torn
  }
  in_the_way() { changed | xargs -0 git --no-optional-locks --literal-pathspecs status --porcelain -z --no-renames --ignored -uall --ignore-submodules=all --; }
  [ $mode = undo ] && { undo; end undone; }
  (set -C; printf ${NOTE} >"$index.lock") 2>/dev/null || {
    [ -w "$5" ] && [ -e "$index.lock" ] && { printf busy; exit; }
    printf 'The index could not be locked.\\nfailed'; exit
  }
  [ "$(git rev-parse -q --verify "$ref")" = $parent ] || end moved
  head=$(head_is) writes=
  if [ $head = on ] && [ -n "$(changed | tr -d '\\0')" ]; then
    [ -z "$(in_the_way | tr -d '\\0')" ] || { in_the_way; end dirty; }
    cp -p "$index" "$copy" 2>&1 || end failed
    GIT_INDEX_FILE=$copy git update-index -q --refresh >/dev/null
    GIT_INDEX_FILE=$copy git read-tree -n -m -u $parent $commit 2>&1 && echo $parent $commit >"$note" || end failed
    GIT_INDEX_FILE=$copy git read-tree -m -u $parent $commit 2>&1 || { undo; end failed; }
    writes=1
  fi
  [ $(head_is) = $head ] || { [ $writes ] && undo; end switched; }
  git update-ref -m '${LANDING_ACTION}' "$ref" $commit $parent 2>&1 || { [ $writes ] && undo; end failed; }
  [ $writes ] && mv -f "$copy" "$index"
  [ $head = on ] && git update-ref ORIG_HEAD $parent
  end $head
}; f`;

type Move = { ref: string; parent: string; commit: string };

async function runScript(
  mode: 'move' | 'undo',
  { top, gitFolder }: Checkout,
  move: Move,
  holds: number | undefined,
): Promise<{ outcome: string; said: string }> {
  const args = ['agboard-move', mode, move.ref, move.parent, move.commit, gitFolder];
  const { stdout, complaint } = await runGit(top, args, { holds, config: [`alias.agboard-move=${SCRIPT}`] });
  const lines = `${stdout}`.split('\n');
  return { outcome: lines.pop() ?? '', said: lines.join('\n').trimEnd() || complaint };
}

/** After the script itself was killed, as by a power cut. The caller's lock proves that no other is running. */
export async function mendTornLanding({ folder, holds }: Workplace): Promise<void> {
  const own = checkoutOf(folder);
  for (const checkout of own ? allCheckouts(own) : []) {
    const { top, gitFolder } = checkout;
    const at = (name: string): string => path.join(gitFolder, name);
    const isLocked = readOrEmpty(gitFolder, 'index.lock') === NOTE;
    const [parent, commit] = readOrEmpty(gitFolder, NOTE).split(' ');
    // Once the user has deleted the lock, the checkout is theirs again, in whatever state.
    const head = isLocked && parent && commit && (await askGit(top, ['rev-parse', 'HEAD']));
    if (head && head === commit && fs.existsSync(at(`${NOTE}.index`))) fs.renameSync(at(`${NOTE}.index`), at('index'));
    if (head && head === parent && commit) {
      await keepUnder(
        { folder: top, holds },
        'refs/agboard/kept/checkout',
        await treeOfFiles(top, '--all', true),
        [head],
        'A landing that was cut off',
      );
      await runScript('undo', checkout, { ref: '', parent, commit }, holds);
    }
    if (!isLocked && !parent) continue;
    for (const name of [NOTE, `${NOTE}.index`, `${NOTE}.index.lock`, ...(isLocked ? ['index.lock'] : [])])
      fs.rmSync(at(name), { force: true });
  }
}

/** Git would overwrite an ignored file that stands where a new folder must go. */
async function filesInPlaceOfFolders(top: string, { parent, commit }: Move): Promise<string[]> {
  const files = (await changesBetween(top, parent, commit)).map(({ file }) => file);
  const folders = files.flatMap((file) => file.split('/').map((_, depth, names) => names.slice(0, depth).join('/')));
  const isFile = (name: string): boolean =>
    !(fs.lstatSync(path.join(top, name), { throwIfNoEntry: false })?.isDirectory() ?? true);
  const first = [...new Set(folders)].find((name) => name && isFile(name));
  return first && !files.includes(first) ? [first] : [];
}

async function holderOf(own: Checkout, ref: string): Promise<Checkout | undefined> {
  const heads = allCheckouts(own).map((checkout) => ({ checkout, head: readOrEmpty(checkout.gitFolder, 'HEAD') }));
  // With reftable storage only git can tell. Otherwise it isn't asked, since it fails while a worktree is being added.
  if (!heads.some(({ head }) => head.endsWith('/.invalid')) && own.gitFolder === sharedGitFolder(own))
    return heads.find(({ head }) => head === `ref: ${ref}`)?.checkout;
  const top = await gitLine(own.top, ['for-each-ref', '--format=%(worktreepath)', ref]);
  return top && fs.existsSync(path.join(top, '.git')) ? checkoutOf(top) : undefined;
}

/** `holder` is the checkout whose files have followed. After `isTorn`, some of its files could not be put back. */
export type Advance =
  | { kind: 'advanced'; holder: string | undefined }
  | { kind: 'moved' }
  | { kind: 'blocked'; cause: string; isTorn?: boolean };

const BUSY = { tries: 20, pauseMs: 100 };

/** Moves the branch from `parent` to its descendant `commit`, unless it is elsewhere by now. Callers take turns. */
export async function advanceBranch(
  place: Workplace,
  branch: string,
  parent: string,
  commit: string,
): Promise<Advance> {
  const move = { ref: `refs/heads/${branch}`, parent, commit };
  for (let tries = 1; ; tries++) {
    await mendTornLanding(place);
    const own = checkoutOf(place.folder);
    const holder = own && (await holderOf(own, move.ref));
    const [isHeld, checkout] = [holder !== undefined, holder ?? own];
    if (!checkout) return { kind: 'blocked', cause: `${place.folder} is no git checkout any more.` };
    const { top, gitFolder } = checkout;
    const inTheWay = (files: string[]): Advance => ({
      kind: 'blocked',
      cause: `Files in ${top} that are not committed are in the way: ${files.join(', ')}.`,
    });
    const cause = unfinishedWork(checkout, branch, isHeld);
    if (cause) return { kind: 'blocked', cause };
    const hidden = isHeld ? await filesInPlaceOfFolders(top, move) : [];
    if (hidden.length > 0) return inTheWay(hidden);

    const { outcome, said } = await runScript('move', checkout, move, place.holds);
    if (outcome === 'on' || outcome === 'off') return { kind: 'advanced', holder: outcome === 'on' ? top : undefined };
    if (outcome === 'dirty') return inTheWay(said.split('\0').flatMap((row) => row.slice(3) || []));
    if (outcome === 'torn')
      return {
        kind: 'blocked',
        cause: `${said} Some files in ${top} could not be put back: see \`git status\`.`,
        isTorn: true,
      };
    if ((await askGit(top, ['rev-parse', move.ref])) !== parent) return { kind: 'moved' };
    if (outcome === 'failed' && !said.includes('.lock')) return { kind: 'blocked', cause: said };
    if (tries === BUSY.tries)
      return { kind: 'blocked', cause: said || `Another git process holds ${path.join(gitFolder, 'index.lock')}.` };
    await sleep(BUSY.pauseMs);
  }
}
