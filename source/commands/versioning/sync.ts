import type { Call } from '../../cli/call.ts';
import { type Command, defineCommand, type Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { BOARD_BRANCH } from '../../model/board.ts';
import { BoardError, isBoardError } from '../../model/errors.ts';
import type { SyncStatus } from '../../model/schemas/results.ts';
import { localTime } from '../../model/time.ts';
import { isSynced } from '../../operations/boards/locate.ts';
import { safeLine } from '../../text/escape.ts';
import { plural } from '../../text/numbers.ts';

const OUTPUT = '{remote, ahead, behind, lastSyncAt, error, takenIn?}';
const ARRIVALS_SHOWN = 10;

const movedSchema: Command['schema'] = ({ z, syncStatus, text }) => z.extend(syncStatus, { folder: text });

export const now = defineCommand({
  summary: "Sync the board's branch now, or join it in a new clone",
  details: `A board syncs by itself after \`agboard sync init\`; with AGBOARD_SYNC=manual, only this command, claims and new tasks use the remote. It also takes in what was changed in an old .agboard/ in this checkout. It exits 1 if there is an error, and nothing is lost then.`,
  flags: {
    status: { help: 'Only say how things stand, without using the network' },
    remote: { value: 'NAME', help: 'The remote to join from, if not origin' },
    background: { help: 'Sync quietly, as other commands do' },
  },
  examples: ['agboard sync', 'agboard sync --status'],
  output: OUTPUT,
  schema: ({ syncStatus }) => syncStatus,
  async run(call) {
    const root = await boardIfAny(call);
    if (root && isSynced(root)) {
      if (call.flags.status) {
        const { readSyncStatus } = await import('../../operations/sync/status.ts');
        return { ...statusReply(await readSyncStatus(root)), exitCode: 0 };
      }
      const { syncInBackground, syncNow } = await import('../../operations/sync/sync.ts');
      if (!call.flags.background) return statusReply(await syncNow(root, { ...optionsOf(call), cwd: call.cwd }));
      await syncInBackground(root);
      return {};
    }
    const reason = 'Run `agboard sync init` to give the board a branch of its own.';
    if (call.flags.status || call.flags.background) {
      await call.locate();
      return { json: NOT_SYNCED, text: () => `The board is in the working tree, and is not synced. ${reason}` };
    }
    const { joinBoard } = await import('../../operations/sync/moving.ts');
    const joined = await joinBoard(call.cwd, root, optionsOf(call));
    if (joined)
      return statusReply(joined.status, [`Joined the board on ${BOARD_BRANCH}. Its files are in ${joined.root}.`]);
    throw new BoardError(
      root ? 'git_failed' : 'folder_unbound',
      `There is no branch ${BOARD_BRANCH} with ${root ? 'this' : 'a'} board to join.`,
      root ? `${reason} If the remote has another board there, that merges the two.` : reason,
    );
  },
});

const INIT_FLAGS = {
  remote: { value: 'NAME', help: 'The remote to sync with, or none; origin by default' },
} satisfies Flags;

export const init = defineCommand({
  summary: 'Move the board to a branch of its own, and sync it',
  details: `The branch is ${BOARD_BRANCH}, and the live files move into git's own folder, where no checkout, stash or clean touches them. Commit the removal of .agboard/ afterwards. Run again with --remote, it changes the remote.`,
  flags: INIT_FLAGS,
  examples: ['agboard sync init', 'agboard sync init --remote none'],
  output: OUTPUT.replace('}', ', folder}'),
  schema: movedSchema,
  async run(call) {
    const { startSyncing } = await import('../../operations/sync/moving.ts');
    const found =
      (await boardIfAny(call)) ?? (await (await import('../../operations/boards/boards.ts')).initBoard(call.cwd)).root;
    const { root, status } = await startSyncing(found, optionsOf(call));
    const moved = [
      `The board is on the branch ${BOARD_BRANCH}, and its files are in ${root}.`,
      ...(root === found ? [] : ['If .agboard/ was committed, commit its removal and push that.']),
      ...(root !== found && status.remote ? ['Other clones join with `agboard sync`.'] : []),
    ];
    return { ...statusReply(status, moved), json: { ...status, folder: root } };
  },
});

export const off = defineCommand({
  summary: 'Move the board back into the working tree',
  details: 'It syncs a last time if it can. The branch stays, and other clones go on syncing with it.',
  examples: ['agboard sync off'],
  output: OUTPUT.replace('takenIn?', 'folder'),
  schema: movedSchema,
  async run(call) {
    const found = await call.locate();
    if (!isSynced(found)) {
      return {
        json: { ...NOT_SYNCED, folder: found },
        text: () => safeLine(`The board is in the working tree already, in ${found}.`),
      };
    }
    const { stopSyncing } = await import('../../operations/sync/moving.ts');
    const { root, status } = await stopSyncing(found, { isInteractive: isInteractive() });
    const lines = [
      `The board is back in ${root}. Commit it with \`agboard commit\`.`,
      status.error && `The last sync failed. ${status.error}`,
    ];
    return {
      json: { ...status, folder: root },
      text: () => lines.flatMap((line) => (line ? safeLine(line) : [])).join('\n'),
    };
  },
});

const NOT_SYNCED: SyncStatus = { remote: null, ahead: 0, behind: 0, lastSyncAt: null, error: null };

const isInteractive = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

function optionsOf(call: Call<typeof INIT_FLAGS>): { remote: string | undefined; isInteractive: boolean } {
  return { remote: call.flags.remote, isInteractive: isInteractive() };
}

function boardIfAny(call: Call): Promise<string | undefined> {
  return call.locate().catch((error: unknown) => {
    if (isBoardError(error) && error.code === 'folder_unbound') return undefined;
    throw error;
  });
}

function statusReply(status: SyncStatus, before: string[] = []): Reply {
  const { remote, ahead, behind, lastSyncAt, error, takenIn = [] } = status;
  const text = (): string => {
    const counts = [
      ahead > 0 && `${plural(ahead, 'change')} to send to ${remote}`,
      behind > 0 && `${plural(behind, 'change')} to take in`,
    ];
    const last = lastSyncAt ? `Last synced ${localTime(lastSyncAt)}.` : 'Not synced yet.';
    const pending = counts.filter(Boolean).join(', ');
    let state = `In step with ${remote}.`;
    if (!remote) state = 'No remote: the branch stays in this clone. `agboard sync init --remote NAME` gives it one.';
    else if (pending || error) state = `${pending || 'Nothing to send'}. ${last}`;
    const arrivals = [
      ...(takenIn.length > 0 ? [`Took in ${plural(takenIn.length, 'change')}:`] : []),
      ...takenIn.slice(0, ARRIVALS_SHOWN).map((line) => `  ${line}`),
      ...(takenIn.length > ARRIVALS_SHOWN ? [`  and ${takenIn.length - ARRIVALS_SHOWN} more`] : []),
    ];
    return [...before, ...arrivals, state, ...(error ? [error] : [])].map(safeLine).join('\n');
  };
  return { json: status, text, exitCode: error ? 1 : 0 };
}
