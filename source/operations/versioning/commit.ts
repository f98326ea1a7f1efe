import { ifReadable } from '../../format/frontmatter/fault.ts';
import { checkConflictMarkers } from '../../format/frontmatter/markdown-lines.ts';
import { withIndexCopy } from '../../git/index-copy.ts';
import { readIndex, readTexts, readTree, settledTree, unmergedFiles } from '../../git/objects.ts';
import { lookUp, openRepository, type Repository, requireWritableIndex } from '../../git/repository.ts';
import { git, gitError, gitRecords, runGit } from '../../git/run.ts';
import { operationUnderWay } from '../../git/stopped-merge.ts';
import { changeLines, commitMessage } from '../../merge/board/commit-message.ts';
import { differingFiles, isMainFile, itemOf, mainFileOf } from '../../merge/board/snapshots.ts';
import { acquireSideLock } from '../../store/local/side-lock.ts';
import { forAtMost } from '../../store/lock-loop.ts';
import { isSynced } from '../../store/sync/home.ts';
import { inertForCommit } from '../../text/commit-text.ts';
import { registerMergeDriver } from '../merge-driver.ts';
import { ruleHidingBoard, untrackedFiles } from './ignored-files.ts';

/** `commit` and `message` are null when nothing had changed. */
export type BoardCommit = { commit: string | null; message: string | null; changes: string[] };

async function refuseUnfinishedMerge(repository: Repository): Promise<void> {
  const [operation, unmerged] = await Promise.all([operationUnderWay(repository), unmergedFiles(repository)]);
  if (!operation && unmerged.length === 0) return;
  const finish = operation ? `\`git ${operation} --continue\`` : '`git add` the rest';
  throw gitError(
    `${operation ? `A git ${operation}` : 'A merge'} is unfinished, so nothing was committed.`,
    `Finish it first: \`agboard resolve\` for the board's files, then ${finish}.`,
  );
}

async function listChanges(repository: Repository, indexFile: string): Promise<string[]> {
  const [head] = await lookUp(repository, ['HEAD']);
  const [before, index] = await Promise.all([readTree(repository, head), readIndex(repository, indexFile)]);
  const after = settledTree(index);
  const files = differingFiles(before, after).sort();
  const mainFiles = files.flatMap((file) => itemOf(file) ?? []).map(mainFileOf);
  const blobs = mainFiles.flatMap((file) => [before.get(file), after.get(file)]);
  const textOf = await readTexts(repository, blobs);
  const marked = files
    .filter(isMainFile)
    .find((file) => !ifReadable(() => checkConflictMarkers(textOf(after.get(file)) ?? '')));
  if (marked)
    throw gitError(`${marked} has conflict markers, so nothing was committed.`, 'Keep the right lines first.');
  return changeLines(files, before, after, textOf).map(inertForCommit);
}

async function commitWith(repository: Repository, indexFile: string, subject?: string): Promise<BoardCommit> {
  const { root } = repository;
  const [{ visible, hidden }, changed] = await Promise.all([
    untrackedFiles(root, indexFile),
    gitRecords(root, ['ls-files', '--modified', '-z'], { indexFile }),
  ]);
  const input = [...changed, ...visible, ...hidden].map((file) => `${file}\0`).join('');
  await git(root, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { indexFile, input });
  const changes = await listChanges(repository, indexFile);
  if (changes.length === 0) return { commit: null, message: null, changes };
  const message = commitMessage(changes, subject);
  const args = ['commit', '--quiet', '--only', '--cleanup=whitespace', '--file=-', '--', '.'];
  const { isOk, complaint } = await runGit(root, args, { indexFile, input: message });
  if (!isOk) {
    throw gitError(
      `git refused the commit. ${complaint || 'A commit hook failed without a message.'}`,
      'Your files and the index are as they were. Mend what git or its hook names, then try again.',
    );
  }
  await git(root, ['reset', '--quiet', '--', '.']);
  const [commit = null] = await lookUp(repository, ['HEAD']);
  return { commit, message, changes };
}

const COMMIT_PATIENCE_MS = 120_000;

/** Holds a lock of its own and not the board's, since a git commit hook may be slow, or run agboard itself. */
export async function commitBoard(root: string, subject?: string): Promise<BoardCommit> {
  if (isSynced(root)) {
    const { commit, changes } = await (await import('../sync/sync.ts')).commitNow(root);
    return { commit, message: commit && commitMessage(changes), changes };
  }
  const repository = await openRepository(root);
  const rule = await ruleHidingBoard(root);
  if (rule) throw gitError(`The whole board is ignored by the rule ${rule}.`, 'Remove that rule to commit the board.');
  const release = await acquireSideLock(root, 'commit', forAtMost(COMMIT_PATIENCE_MS));
  if (!release) throw gitError('Another `agboard commit` is still running.', 'Let it end, then try again.');
  try {
    await refuseUnfinishedMerge(repository);
    requireWritableIndex(repository);
    await registerMergeDriver(root);
    return await withIndexCopy(repository.gitFolder, repository.prefix, (indexFile) =>
      commitWith(repository, indexFile, subject),
    );
  } finally {
    release();
  }
}
