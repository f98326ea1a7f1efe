// The commits made in a task's worktree: what the agent left, the target brought in, and the one that lands.
import { type CommandOptions, type CommandResult, runCommand } from '../../processes/run-command.ts';
import { askGit, gitError, gitRecords, runGit } from '../run.ts';
import { gitLine, isAncestor, makeCommit } from './ask.ts';
import type { Snapshot } from './snapshot.ts';
import { configured, GIT_ENV, NO_HOUSEKEEPING, step, tryStep, type Workplace } from './steps.ts';

const LEFTOVER_SUBJECT = 'Save uncommitted work (agboard)';

/** Commits the index. */
export async function commitLeftovers(place: Workplace): Promise<void> {
  await step(place, ['commit', '--quiet', '--allow-empty', '--no-verify', '--message', LEFTOVER_SUBJECT]);
}

/** The subjects of the commits that whoever works there made themselves. */
export async function ownSubjects(folder: string, base: string, into: string): Promise<string[]> {
  const range = ['--ignore-missing', '--first-parent', 'HEAD', `^${base}`, `^refs/heads/${into}`, '--'];
  const log = ['log', '-z', '--no-merges', '--no-show-signature', '--format=%s', ...range];
  return (await gitRecords(folder, log)).filter((subject) => subject !== LEFTOVER_SUBJECT);
}

const MARKER = '^(<{7}|>{7})( |$)';

async function markerCounts(folder: string, tree: string, files: string[]): Promise<Map<string, number>> {
  const grep = ['--literal-pathspecs', 'grep', '--no-color', '-I', '-c', '-z', '-E', MARKER, tree, '--', ...files];
  const rows = [...((await askGit(folder, grep)) ?? '').matchAll(/[0-9a-f]+:([^\0]+)\0(\d+)/g)];
  return new Map(rows.map(([, file = '', count]) => [file, Number(count)]));
}

/** The files to which the work adds conflict markers. Those that the target has already don't count. */
export async function filesWithMarkers(folder: string, { base, tree }: Snapshot): Promise<string[]> {
  const files = await gitRecords(folder, ['diff-tree', '-r', '-z', '-M', '--name-only', `-G${MARKER}`, base, tree]);
  if (files.length === 0) return [];
  const [before, after] = await Promise.all([markerCounts(folder, base, files), markerCounts(folder, tree, files)]);
  return files.filter((file) => (after.get(file) ?? 0) > (before.get(file) ?? 0));
}

/** Merges `tip` into the worktree's branch, and gives the files that are left in conflict. */
export async function mergeTarget(place: Workplace, base: string, tip: string, name: string): Promise<string[]> {
  const { folder } = place;
  // If the target was rewritten, a plain merge would bring back what it has dropped.
  const other = (await isAncestor(folder, base, tip))
    ? tip
    : await makeCommit(folder, `${tip}^{tree}`, [tip, base], `Follow the rewritten ${name}`);
  const { isOk, output } = await tryStep(place, [
    ...['merge', '--quiet', '--ff', '--commit', '--no-squash', '--no-edit', '--no-autostash'],
    ...['--no-verify-signatures', '--message', `Bring in ${name}`, other],
  ]);
  if (isOk) return [];
  const conflicts = await gitRecords(folder, ['diff-files', '-z', '--name-only', '--diff-filter=U']);
  if (conflicts.length > 0) return [...new Set(conflicts)];
  throw gitError(`git could not merge ${name}: ${output}`, `Mend what git names in ${folder}.`);
}

/** Moves HEAD alone. The index and the files stay, so the next commit holds all the work on top of `commit`. */
export function detachAt(place: Workplace, commit: string): Promise<void> {
  return step(place, ['update-ref', '--no-deref', 'HEAD', commit]);
}

export function attachTo(place: Workplace, branch: string): Promise<void> {
  return step(place, ['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
}

/** Settings that run the user's hooks from a worktree. They may lie in a folder that only `checkout` has. */
export async function withHooksOf(checkout: string): Promise<string[]> {
  const hooks = await gitLine(checkout, ['rev-parse', '--path-format=absolute', '--git-path', 'hooks']);
  return configured({ 'core.hooksPath': hooks });
}

/** Commits the index with the user's signature and hooks. */
export async function commitAsUser(checkout: string, message: string, options: CommandOptions): Promise<CommandResult> {
  const settings = [...NO_HOUSEKEEPING, ...(await withHooksOf(checkout))];
  const commit = ['commit', '--quiet', '--cleanup=whitespace', '--file', '-'];
  return runCommand('git', [...settings, ...commit], {
    ...options,
    input: message,
    env: { ...options.env, ...GIT_ENV },
  });
}

/** Keeps a tree and the commits that led to it under `ref`, together with what that ref kept before. */
export async function keepUnder(
  place: Workplace,
  ref: string,
  tree: string,
  parents: string[],
  why: string,
): Promise<void> {
  const earlier = await askGit(place.folder, ['rev-parse', '--verify', '--quiet', ref]);
  const commit = await makeCommit(place.folder, tree, earlier ? [...parents, earlier] : parents, why);
  await step(place, ['update-ref', ref, commit, earlier ?? '']);
}

export async function requireIdentity(folder: string): Promise<void> {
  if ((await runGit(folder, ['var', 'GIT_COMMITTER_IDENT'])).isOk) return;
  throw gitError("Git doesn't know who commits here.", 'Set user.name and user.email with `git config`.');
}
