import type { ReactElement } from 'react';
import {
  type Digest,
  type DigestRow,
  type DigestSection,
  digestSections,
  EMPTY_DIGEST,
} from '../../model/team/digest.ts';
import { formatTime } from '../../model/time.ts';
import { widthOf } from '../../text/width.ts';
import { loadOperations } from '../actions/changes.ts';
import { showView } from '../actions/navigation.ts';
import { ListPanel } from '../components/list-panel.tsx';
import { panelTitle } from '../components/panel.tsx';
import { ago, quiet } from '../content/badges.ts';
import { sectionHeading } from '../content/task-page.ts';
import { openSelectedTask } from '../detail.tsx';
import { bind } from '../keys/binding.ts';
import { paneFocus, resetSelection, selectedIn, selectId } from '../state/focus.ts';
import { inside, isNarrow } from '../state/layout.ts';
import { isFresh, markFresh, rememberLast } from '../state/remember.ts';
import { createSlice, type List, type Ui, type View, type ViewProps } from '../state/state.ts';
import { bold, gap, join, type Line, lineWidth, muted, pad, type Span, span } from '../text/line.ts';
import { hang, limitLines, paragraph } from '../text/wrap.ts';
import { INBOX_LIST, inboxOf } from './inbox/state.ts';

/** A task may have several rows, so `id` names the section and the note too. */
type DigestItem = Omit<DigestRow, 'id'> & { id: string; taskId: number | undefined; section: DigestSection };

/** `absence` is when the board was last closed, if agents have worked since. */
const digestState = createSlice<{ digest: Digest | undefined; absence: string | undefined }>({
  digest: undefined,
  absence: undefined,
});

const itemsOf = rememberLast((digest: Digest | undefined): DigestItem[] =>
  (digest ? digestSections(digest) : []).flatMap((section) =>
    section.rows.map((row) => ({
      ...row,
      id: `${section.key} ${row.id} ${row.note}`,
      taskId: row.id ?? undefined,
      section,
    })),
  ),
);

const DIGEST_LIST: List<DigestItem> = {
  name: 'digest',
  items: (state) => itemsOf(digestState.of(state).digest),
};

const DAY_MILLISECONDS = 86_400_000;
/** A board that is killed can't note its end, so the time is also noted now and then. */
const SEEN_MILLISECONDS = 60_000;

function showDigest(ui: Ui): void {
  digestState.update(ui, { digest: undefined });
  resetSelection(ui, DIGEST_LIST);
  showView(ui, 'digest');
}

async function loadDigest(ui: Ui): Promise<void> {
  const { board } = ui.state;
  const { digest, absence } = digestState.of(ui.state);
  if (isFresh(digest, board)) return;
  const { readDigest } = await loadOperations();
  const since = digest?.since ?? absence ?? formatTime(new Date(Date.now() - DAY_MILLISECONDS));
  digestState.update(ui, { digest: markFresh(await readDigest(board, since), board) });
}

/** Shows what agents did while the board was closed, unless the person has already begun something. */
async function welcomeBack(ui: Ui): Promise<void> {
  const { lastSeen, markSeen, readAbsence } = await loadOperations();
  const { board, dialog } = ui.state;
  const absence = lastSeen(board.root);
  const mark = (): void => markSeen(board.root);
  const timer = setInterval(mark, SEEN_MILLISECONDS).unref();
  ui.leaving.signal.addEventListener('abort', () => {
    clearInterval(timer);
    mark();
  });
  const digest = absence ? await readAbsence(board, absence) : undefined;
  if (!digest) return;
  digestState.update(ui, { digest: markFresh(digest, board), absence });
  if (dialog || ui.inputTurn > 0) ui.say('Agents worked while you were away. Press W to see.', 'attention');
  else showView(ui, 'digest');
}

/** What waits is settled in the Inbox. */
function openDigestItem(ui: Ui): void {
  const item = selectedIn(ui.state, DIGEST_LIST);
  const waiting = item && inboxOf(ui.state).find(({ taskId }) => taskId === item.taskId);
  if (!waiting) {
    openSelectedTask(ui);
    return;
  }
  showView(ui, 'inbox');
  ui.update(selectId(ui.state, INBOX_LIST, waiting.id));
}

const MARKS: Record<DigestSection['key'], Span> = {
  landable: span('◆', 'attention'),
  doubtful: bold('!', 'danger'),
  approvable: span('◆', 'attention'),
  stuck: span('▲', 'attention'),
  landed: span('✓', 'good'),
  finished: span('✓', 'good'),
};
/** The titles of the first rows decide the width of the column. */
const MEASURED_ROWS = 100;

function DigestView({ state, area }: ViewProps): ReactElement {
  const { digest, absence } = digestState.of(state);
  const { width, height } = inside(area);
  const measured = DIGEST_LIST.items(state).slice(0, MEASURED_ROWS);
  const ids = Math.max(0, ...measured.map(({ taskId }) => String(taskId ?? '').length));
  const titles = Math.min(Math.floor(width * 0.45), Math.max(0, ...measured.map(({ title }) => widthOf(title))));
  const lines = ({ section, taskId, title, note }: DigestItem, isSelected: boolean): Line[] => {
    const start = [MARKS[section.key], muted(` ${String(taskId ?? '').padStart(ids)} `)];
    const name = [span(title, { bold: isSelected })];
    const said = note.slice(0, 400);
    const beside = [...start, ...pad(name, titles), gap(2), muted(said)];
    if (!said || lineWidth(beside) <= width) return [said ? beside : [...start, ...name]];
    // Why a task is stuck is the point of its row, so a note that doesn't fit goes below.
    const room = width - lineWidth(start);
    return hang(start, [name, ...limitLines(paragraph(said, room, 'muted'), 2, room)]);
  };
  const lead = ({ section }: DigestItem, previous: DigestItem | undefined): Line[] => {
    if (previous?.section === section) return [];
    const above = height >= 14 && previous ? [[]] : [];
    return [...above, sectionHeading(section.heading, width, String(section.rows.length))];
  };
  const name = absence ? 'While you were away' : 'The last 24 hours';
  const cost = digest?.costUsd ?? null;
  return (
    <ListPanel
      state={state}
      list={DIGEST_LIST}
      area={area}
      name={name}
      title={panelTitle(name, paneFocus(state).list === DIGEST_LIST)}
      aside={join([
        quiet(absence && !isNarrow(area) ? `since ${ago(absence, state.now)}` : ''),
        cost === null ? [] : [bold(`$${cost.toFixed(2)}`)],
      ])}
      empty={EMPTY_DIGEST}
      lead={lead}
      lines={lines}
    />
  );
}

export const digestView: View = {
  name: 'digest',
  Component: DigestView,
  panes: [{ name: 'digest', keySets: ['navigation', 'task'], list: DIGEST_LIST, open: openDigestItem }],
  keys: {
    title: 'While you were away',
    isForAgents: true,
    bindings: [bind('W', ['navigation'], 'The digest: what can land, what is stuck, and what it cost', showDigest)],
  },
  load: loadDigest,
  onOpenBoard: (ui) => void setImmediate(() => ui.run(welcomeBack)),
};
