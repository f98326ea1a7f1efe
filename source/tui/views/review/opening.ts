import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Concern } from '../../../model/work/concerns.ts';
import type { WorkChanges } from '../../../operations/review/work-status.ts';
import { loadOperations, showTeam } from '../../actions/changes.ts';
import { loadSelectedTask } from '../../actions/loading.ts';
import { showView } from '../../actions/navigation.ts';
import { inBackground, startJob } from '../../jobs/background.ts';
import { inside } from '../../state/layout.ts';
import type { Ui } from '../../state/state.ts';
import { proposedBy, relocated } from './comments.ts';
import { goToFile, moveTo, setFolded } from './moving.ts';
import { cursorRow, reviewRows } from './rows.ts';
import { FRESH_REVIEW, type Row, reviewLayout, reviewState } from './state.ts';

const CONTEXTS = [3, 12, 50, 1_000_000];

type Wanted = { isWhole?: boolean | undefined; context?: number; waitsBeforeLanding?: number };

let lastRequest = 0;

function placeCursor(ui: Ui): void {
  const first = reviewRows(ui.state).findIndex(({ kind }) => kind === 'concern' || kind === 'file');
  // On a short screen the head comes first, and is not scrolled away unread.
  moveTo(ui, first < inside(reviewLayout(ui.state).diff).height - 4 ? first : 0);
}

/** The head says whether the check still holds, and must not speak of older work than the diff shows. */
function refreshChanges(ui: Ui, taskId: number, version: string): void {
  const { records, changes } = ui.state.team;
  const record = records.get(taskId);
  if (!record || (changes.get(taskId)?.version ?? version) === version) return;
  const show = (latest: WorkChanges): void =>
    showTeam(ui, { changes: new Map(ui.state.team.changes).set(taskId, latest) });
  startJob(ui, 'Reading the work', async () => (await loadOperations()).readChanges(record), show);
}

/** Reads the work again. The cursor stays on its line if that is still there. */
export async function loadReview(ui: Ui, wanted: Wanted = {}): Promise<void> {
  const { taskId, review: shown, context: contextShown } = reviewState.of(ui.state);
  const {
    isWhole = shown?.sinceLast === 'changed' && shown.isWhole,
    context = contextShown,
    waitsBeforeLanding = 0,
  } = wanted;
  const request = ++lastRequest;
  const reading = Promise.all([
    loadOperations().then(({ readReview }) => readReview(ui.state.board.root, taskId, { isWhole, context })),
    import('../../diff/tools.ts'),
  ]);
  const isWanted = (): boolean => request === lastRequest && ui.state.view === 'review';
  const [review, tools] = await inBackground(ui, 'Reading the diff', reading).catch((error: unknown) => {
    if (isWanted() && !shown) leaveReview(ui);
    throw error;
  });
  if (!isWanted()) return;
  const files = tools.parseFiles(review.patch, review.generated);
  const known = shown ? reviewState.of(ui.state).comments : review.notes.comments;
  const comments = known.map((comment) => relocated(comment, files, review.version));
  const marks = shown
    ? [...reviewState.of(ui.state).read].map((path) => [path, shown.hashes.get(path) ?? ''] as const)
    : review.notes.read;
  const read = new Set(marks.filter(([path, hash]) => review.hashes.get(path) === hash).map(([path]) => path));
  const landsFrom = performance.now() + waitsBeforeLanding;
  reviewState.update(ui, {
    review: { ...review, patch: '' },
    tools,
    files,
    comments,
    findings: proposedBy(review, files),
    read,
    context,
    landsFrom,
    changesAtLoad: ui.state.team.changes.get(taskId),
  });
  refreshChanges(ui, taskId, review.version);
  await loadSelectedTask(ui);
  if (!shown || shown.isWhole !== review.isWhole) placeCursor(ui);
}

export async function openReview(ui: Ui, taskId: number, wanted?: Wanted): Promise<void> {
  const { origin, languages, prefersOneColumn } = reviewState.of(ui.state);
  const from = ui.state.view === 'review' ? origin : ui.state.view;
  showView(ui, 'review');
  reviewState.update(ui, { ...FRESH_REVIEW, taskId, origin: from, languages, prefersOneColumn });
  await loadReview(ui, wanted);
}

export function leaveReview(ui: Ui): void {
  showView(ui, reviewState.of(ui.state).origin);
}

export async function toggleWhole(ui: Ui): Promise<void> {
  await loadReview(ui, { isWhole: !reviewState.of(ui.state).review?.isWhole });
}

/** Goes to the nearest line that the diff has. A concern about a folder leads to its first file. */
export async function goToConcern(ui: Ui, { path, line }: Concern): Promise<void> {
  if (path === null) return ui.say('That concern is about no single file.', 'muted');
  if (reviewState.of(ui.state).review?.isWhole === false) await loadReview(ui, { isWhole: true });
  const file = reviewState.of(ui.state).files.find((each) => `${each.path}/`.startsWith(`${path}/`));
  if (!file) return;
  goToFile(ui, file);
  if (line === null) return;
  setFolded(ui, file, false);
  const isThere = (row: Row): boolean => row.kind === 'code' && row.file === file && row.line.new >= line;
  const index = reviewRows(ui.state).findIndex(isThere);
  if (index >= 0) moveTo(ui, index, 'top');
}

export async function stepContext(ui: Ui, key: string): Promise<void> {
  const context = CONTEXTS[CONTEXTS.indexOf(reviewState.of(ui.state).context) + (key === '-' ? -1 : 1)];
  if (context) await loadReview(ui, { context });
}

/** Loads the grammar of a file in sight. The diff is drawn first, and gains its colours a moment later. */
export function loadColours(ui: Ui): void {
  const { tools, languages, top } = reviewState.of(ui.state);
  const inSight = reviewRows(ui.state).slice(top, top + ui.state.size.rows);
  const paths = new Set(inSight.flatMap((row) => (row.kind === 'code' ? [row.file.path] : [])));
  const language = [...paths].map((path) => tools?.languageOf(path)).find((each) => each && !languages.has(each.name));
  if (!tools || !language) return;
  const use = (): void =>
    reviewState.update(ui, { languages: new Set(reviewState.of(ui.state).languages).add(language.name) });
  startJob(ui, 'Colouring', () => sleep(1).then(() => tools.loadLanguage(language)), use);
}

/** Opens the worktree's own file at the cursor. What is saved there becomes part of the work. */
export async function editAtCursor(ui: Ui): Promise<void> {
  const row = cursorRow(ui.state);
  const worktree = ui.state.team.records.get(reviewState.of(ui.state).taskId)?.worktree;
  if (!worktree || !row?.file || row.file.status === 'deleted')
    return ui.say('There is no file to edit here.', 'muted');
  const below = row.kind === 'code' ? row.hunk.lines.slice(row.hunk.lines.indexOf(row.line)) : [];
  await ui.host.openEditor(path.join(worktree, row.file.path), below.find((line) => line.new > 0)?.new ?? null);
  await loadReview(ui);
}
