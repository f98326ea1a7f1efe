import { Box } from 'ink';
import type { ReactElement } from 'react';
import { concernsOn } from '../../../model/work/stage.ts';
import { plural } from '../../../text/numbers.ts';
import { useDispatch } from '../../components/lines.tsx';
import { ListPanel } from '../../components/list-panel.tsx';
import { emptyRows, Panel, panelTitle, type Row, rowsOf, scrolled } from '../../components/panel.tsx';
import { age, ago, quiet } from '../../content/badges.ts';
import { selectedIndex } from '../../state/focus.ts';
import { inside } from '../../state/layout.ts';
import { isPersonal } from '../../state/lists.ts';
import type { Area, State, ViewProps } from '../../state/state.ts';
import { agentsOf } from '../../state/team.ts';
import { fieldOf, layOutField } from '../../text/field.ts';
import { bold, gap, join, type Line, muted, span, spread } from '../../text/line.ts';
import { hang, limitLines, paragraph } from '../../text/wrap.ts';
import { pointAtInboxItem } from './answering.ts';
import { type InboxItem, isOwnItem } from './items.ts';
import { inboxPage } from './page.ts';
import { INBOX_LIST, inboxOf, inboxPanes, inboxState, selectedInboxItem } from './state.ts';

const KINDS = {
  permission: { mark: bold('?', 'attention'), name: 'Permission' },
  command: { mark: bold('$', 'attention'), name: 'Command' },
  sandbox: { mark: bold('$', 'attention'), name: 'Sandbox' },
  target: { mark: bold('✗', 'danger'), name: 'Check fails' },
  question: { mark: span('▲', 'attention'), name: 'Question' },
  review: { mark: span('◆', 'attention'), name: 'Review' },
  blocked: { mark: bold('!', 'danger'), name: 'Can’t land' },
  silent: { mark: span('!', { bold: true, color: 'danger' }), name: 'Gone silent' },
  versions: { mark: span('≠', 'attention'), name: 'Two versions' },
};
const PLAN = { ...KINDS.review, name: 'Proposal' };
const CONCERN = { ...KINDS.blocked, name: 'Concern' };
const NOTE_LABEL = 'Note › ';

function kindOf({ kind, task }: InboxItem, { team }: State): typeof PLAN {
  if (kind !== 'review') return KINDS[kind];
  return task.plan ? PLAN : concernsOn(task, team).length > 0 ? CONCERN : KINDS.review;
}

function itemLines(item: InboxItem, isSelected: boolean, state: State, width: number, isRoomy: boolean): Line[] {
  const { now, me } = state;
  const { mark, name } = kindOf(item, state);
  const asked = item.kind === 'command' ? item.command : item.kind === 'sandbox' ? item.question : undefined;
  const subject =
    item.kind === 'target'
      ? `${item.red.into} fails by itself`
      : (item.task?.title ?? asked?.command.slice(0, 200) ?? '');
  const owner = isOwnItem(item, me) ? '' : `@${item.task?.owner} `;
  const title = [mark, muted(item.taskId ? ` ${item.taskId} ${owner}` : ' '), span(subject, { bold: isSelected })];
  const since = item.since ? ` · ${age(item.since, now).padStart(3)}` : '';
  if (!isRoomy) return [spread(title, [muted(name.toLowerCase() + since)], width)];
  const about = limitLines(
    paragraph(
      item.kind === 'permission'
        ? `${item.request.tool}: ${item.request.text.slice(0, 200)}`
        : (item.task?.question ?? name),
      width - 2,
      'muted',
    ),
    2,
    width - 2,
  );
  return [spread(title, quiet(age(item.since, now)), width), ...hang([gap(2)], about)];
}

function ItemPanel({ state, area, item }: { state: State; area: Area; item: InboxItem }): ReactElement {
  const dispatch = useDispatch();
  const { width, height } = inside(area);
  const { lines, stops } = inboxPage(state);
  const { answers, answering, top: wantedTop } = inboxState.of(state);
  const draft = item.kind === 'question' ? answers.get(item.id) : undefined;
  const isTyping = answering?.isTyping;
  const note = layOutField(draft?.note ?? fieldOf(), width - NOTE_LABEL.length, Math.floor(height / 3));
  const placeholder = answering ? 'optional: just type' : 'c writes one, or an answer of your own';
  const noteLines = draft?.note.text || isTyping ? note.rows.map((row) => [span(row.text)]) : [[muted(placeholder)]];
  const rule = height > 10 ? [[span('─'.repeat(width), 'faint')]] : [];
  const noteRows = item.kind === 'question' ? rowsOf([...rule, ...hang([span(NOTE_LABEL, 'accent')], noteLines)]) : [];

  const room = height - noteRows.length;
  const choices = state.loaded?.task.pendingRequest?.choices ?? [];
  const isCurrent = draft !== undefined && draft.requestId === item.task?.pendingRequestId;
  const picked = isCurrent ? stops[choices.findIndex(({ id }) => id === draft.choiceId)] : undefined;
  const { top, rows, foot } = scrolled(lines, wantedTop, room, picked);
  const unseen = stops.filter(({ from }) => from >= top + room).length;
  const place = `${selectedIndex(state, INBOX_LIST) + 1} of ${inboxOf(state).length}`;
  return (
    <Panel
      area={area}
      title={[...panelTitle(kindOf(item, state).name, true), muted(` ${place}`)]}
      aside={width < 50 ? [] : join([quiet(item.task?.claimedBy ?? ''), quiet(ago(item.since, state.now))])}
      foot={unseen > 0 ? [span(`↓ ${plural(unseen, 'more choice')}`, 'attention')] : foot}
      rows={[...Array.from({ length: room }, (_, index): Row => rows[index] ?? { line: [] }), ...noteRows]}
      isFocused={answering !== undefined || !inboxPanes(state).list}
      // The caret waits in the note from the moment of picking, so that an input method composes there.
      caret={answering && { x: NOTE_LABEL.length + note.caret.x, y: room + rule.length + note.caret.y }}
      onMouse={(mouse) => dispatch((ui) => pointAtInboxItem(ui, mouse, mouse.y < room ? top + mouse.y : undefined))}
    />
  );
}

export function InboxView({ state, area }: ViewProps): ReactElement {
  const item = selectedInboxItem(state);
  if (!item) {
    const kinds = isPersonal(state) ? '' : 'Questions, permissions and work to review show up here.\n';
    const next = agentsOf(state.team).length > 0 ? 'Agents are at work. Press 5 to watch.' : 'Press 1 for the board.';
    const text = `✓ Nothing needs you.\n\n${kinds}${next}`;
    return <Panel area={area} title={panelTitle('Inbox', true)} rows={emptyRows(text, area)} isFocused />;
  }
  const { list, item: itemArea, isBeside } = inboxPanes(state);
  return (
    <Box flexDirection={isBeside ? 'row' : 'column'}>
      {list && (
        <ListPanel
          state={state}
          list={INBOX_LIST}
          area={list}
          name="Inbox"
          empty=""
          lead={(_, previous) => (isBeside && previous ? [[]] : [])}
          lines={(each, isSelected) => itemLines(each, isSelected, state, inside(list).width, isBeside)}
        />
      )}
      <ItemPanel state={state} area={itemArea} item={item} />
    </Box>
  );
}
