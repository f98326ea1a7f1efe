// Opening a board, creating one, switching between them, and the first-run guide.

import os from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Board } from '../../model/board.ts';
import { tickedTasks } from '../../model/readiness.ts';
import { projectFolderOf } from '../../operations/boards/locate.ts';
import { unsentKeeper } from '../../operations/editing/unsent.ts';
import { personName } from '../../operations/people.ts';
import { personSession } from '../../operations/session.ts';
import { syncSummary } from '../../operations/sync/summary.ts';
import { currentBranch } from '../../operations/versioning/branch.ts';
import { followBoard } from '../../operations/waits/follow.ts';
import { plural } from '../../text/numbers.ts';
import { openMenu } from '../dialogs/actions.ts';
import type { MenuItem } from '../dialogs/state.ts';
import { startJob } from '../jobs/background.ts';
import { lookAtNewSubmissions, watchTeam } from '../jobs/watch-team.ts';
import { viewOf } from '../state/focus.ts';
import { describeError, initialState, type Ui } from '../state/state.ts';
import { change, loadOperations, showBoard } from './changes.ts';
import { showView } from './navigation.ts';
import { checkForLosses } from './recovery.ts';
import { offerUnsent, unsentFields, unsentTexts } from './unsent.ts';

const NEXT_STEPS = `\`n\` adds a task, and \`?\` lists the keys.

Or press \`P\`, and an agent plans your goal. One that you start yourself joins the board after \`agboard setup\`.`;

export function checkSync(ui: Ui): void {
  const sync = ui.session && syncSummary(ui.session.root);
  const before = ui.state.sync;
  if (isDeepStrictEqual(sync, before)) return;
  ui.update({ sync });
  if (sync?.error && !before?.error) ui.say(`Not synced. ${sync.error}`, 'attention');
}

export function checkBranch(ui: Ui): void {
  checkSync(ui);
  // A synced board is the same on every branch.
  if (ui.state.sync) return;
  const { branch: before } = ui.state;
  const branch = ui.session && currentBranch(ui.session.root);
  if (branch === before) return;
  ui.update({ branch });
  if (before && branch) ui.say(`The branch changed from ${before} to ${branch}.`, 'attention');
}

function showOutage(ui: Ui, error: unknown): void {
  ui.update({ outage: describeError(error) });
  checkForLosses(ui);
}

async function catchUp(ui: Ui): Promise<void> {
  const board = ui.latestBoard;
  if (!board) return;
  await lookAtNewSubmissions(ui, board);
  ui.update({ outage: undefined });
  showBoard(ui, board);
  checkBranch(ui);
  checkForLosses(ui);
  if (tickedTasks(board).length === 0) return;
  startJob(ui, 'Finishing ticked tasks', async () => (await loadOperations()).finishTicked(board.root));
}

/** Follows the board once it has been read for the first time. If that fails, whatever was open stays open. */
function follow(ui: Ui, root: string): Promise<Board> {
  return new Promise((resolve, reject) => {
    const stop = followBoard(root, {
      onBoard: (board) => {
        ui.latestBoard = board;
        if (ui.stopFollowing === stop) return void ui.run(catchUp);
        ui.stopFollowing?.();
        ui.stopFollowing = stop;
        resolve(board);
      },
      onError: (error) => {
        if (ui.stopFollowing === stop) return void ui.run(() => showOutage(ui, error));
        stop();
        reject(error);
      },
    });
  });
}

export async function openBoardAt(ui: Ui, root: string): Promise<void> {
  const [me, board] = await Promise.all([personName(root), follow(ui, root)]);
  ui.leftBehind = unsentTexts(ui);
  ui.keepUnsent?.(true);
  const keep = unsentKeeper(root);
  ui.keepUnsent = (isLast) => keep(unsentFields(ui), isLast);
  ui.restored = [];
  ui.state = { ...initialState(ui.state.views, board, ui.state.size), me, jobs: ui.state.jobs };
  ui.session = personSession(root);
  ui.undoStack = [];
  ui.drafts.clear();
  for (const view of ui.state.views) view.onOpenBoard?.(ui);
  checkBranch(ui);
  ui.leaving.abort();
  ui.leaving = new AbortController();
  const { signal } = ui.leaving;
  setImmediate(() => ui.run(catchUp).then(() => watchTeam(ui, signal)));
}

const setGuide = (ui: Ui, operation: 'startGuide' | 'endGuide'): Promise<void> =>
  change(ui, async ({ operations, session }) => void (await operations[operation](session)));

/** Adds the open board to the list of known boards, and offers the guide if it is the person's first, or else any unsent text. */
export async function welcome(ui: Ui): Promise<void> {
  const { board } = ui.state;
  const operations = await loadOperations();
  const isFirst = operations.shouldOfferGuide(board);
  operations.rememberBoard(board.root);
  if (!isFirst) return offerUnsent(ui);
  openMenu(ui, {
    title: 'Welcome to agboard',
    text: 'A short guide with two sample cards shows how the board works.',
    items: [
      { key: 'y', label: 'Take the guide', detail: 'half a minute', run: () => setGuide(ui, 'startGuide') },
      { key: 'n', label: 'Skip it', run: () => setGuide(ui, 'endGuide') },
    ],
  });
}

export async function finishGuide(ui: Ui): Promise<void> {
  await setGuide(ui, 'endGuide');
  ui.undoStack = [];
  showView(ui, 'board');
  viewOf(ui.state).onOpenBoard?.(ui);
  ui.update({ notice: undefined });
  openMenu(ui, {
    title: 'The board is yours',
    text: NEXT_STEPS,
    isMarkdown: true,
    items: [{ label: 'Go to the board' }],
  });
}

async function knownBoards(ui: Ui): Promise<MenuItem[]> {
  const operations = await loadOperations();
  const others = (await operations.listProjects()).filter(({ folder }) => folder !== ui.session?.root);
  return others.map(({ name, folder, pending }) => ({
    label: `${name}${pending ? `  ▲ ${plural(pending, 'question')}` : ''}`,
    detail: projectFolderOf(folder).replace(`${os.homedir()}${path.sep}`, `~${path.sep}`),
    async run() {
      await openBoardAt(ui, folder);
      offerUnsent(ui);
    },
  }));
}

export async function openSwitcher(ui: Ui): Promise<void> {
  if (ui.state.team.settling.size > 0) return ui.say('Wait until the work has landed.', 'attention');
  const items = await knownBoards(ui);
  if (items.length === 0) ui.say('No other board is known. Opening one makes it known.', 'muted');
  else openMenu(ui, { title: 'Boards', text: '', items });
}

export async function offerBoard(ui: Ui, folder: string): Promise<void> {
  const create = async (): Promise<void> => {
    const operations = await loadOperations();
    await openBoardAt(ui, (await operations.initBoard(folder)).root);
    await welcome(ui);
  };
  const known = (await knownBoards(ui)).map((item) => ({ ...item, label: `  Open ${item.label}` }));
  openMenu(ui, {
    title: 'No board here yet',
    text: `A board is a folder of Markdown files, .agboard, that you commit with your code. Create one in ${folder}?`,
    items: [{ key: 'y', label: 'Create it', run: create }, ...known, { key: 'n', label: 'Quit', run: ui.host.quit }],
    cancel: ui.host.quit,
  });
}
