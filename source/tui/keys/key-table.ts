// The one table behind the handlers, the footer, the help and docs/keys.md. The first binding that applies wins,
// and so a view's own keys come before the shared ones.

import { finishGuide, openSwitcher } from '../actions/boards.ts';
import {
  cycleViews,
  goBack,
  jump,
  openSelected,
  showNumberedView,
  startFilter,
  step,
  tabsOf,
  turnPage,
} from '../actions/navigation.ts';
import { offerRecovery } from '../actions/recovery.ts';
import { openInEditor } from '../actions/tasks.ts';
import { DIALOG_KEYS } from '../dialogs/keys.ts';
import type { KeyNow } from '../dialogs/state.ts';
import { PLAN_KEYS } from '../plans/keys.ts';
import { DETAIL, focusOf, isInside, viewOf, viewPane } from '../state/focus.ts';
import { guideStep, isPersonal } from '../state/lists.ts';
import type { Binding, KeyGroup, State, Ui } from '../state/state.ts';
import { quit } from '../views/agents/team/steering.ts';
import { INBOX } from '../views/inbox/answering.ts';
import { inboxOf, ownInboxOf } from '../views/inbox/state.ts';
import { VIEWS } from '../views/index.ts';
import { bind, hintOf, keySections, keysShown, offeredHint, worksIn } from './binding.ts';
import { hasTask, isBroken, TASK_KEYS } from './task-keys.ts';

const LAST = 100;
const TABS = tabsOf(VIEWS);

const isInLongInbox = (state: State): boolean => focusOf(state) === INBOX && inboxOf(state).length > 1;
const hasPages = (state: State): boolean =>
  focusOf(state).keySets.includes('navigation') || focusOf(state).turnPage !== undefined;

/** The keys that would do something now. Those that the footer offers come first, and so are in sight in a small window. */
function keysNow(groups: KeyGroup[], state: State): KeyNow[] {
  const applying = groups.flatMap(({ bindings, isForAgents }) =>
    bindings.filter(
      (binding) =>
        binding.run !== openHelp &&
        binding.keys.some((key) => bindingFor(state, key) === binding) &&
        (binding.isUseful?.(state) ?? true) &&
        !(isForAgents && isPersonal(state) && !offeredHint(binding, state)),
    ),
  );
  const rank = (binding: Binding): number => offeredHint(binding, state)?.[0] || LAST;
  return applying
    .sort((left, right) => rank(left) - rank(right))
    .map((binding) => {
      const [, hintKeys, label] = hintOf(binding, state) ?? [];
      const [keys = hintKeys ?? keysShown(binding), brief] = binding.brief ?? [];
      // The full wording may speak of agents and their work.
      return { keys, help: (isPersonal(state) && brief) || binding.help, brief: brief ?? label };
    });
}

/** The help leads with the keys of the view that it was opened from. */
function openHelp(ui: Ui): void {
  const forTasks = focusOf(ui.state).keySets.includes('task') ? TASK_KEYS : undefined;
  const groups = [...new Set([viewOf(ui.state).keys, forTasks, NAVIGATION_KEYS, ...KEY_TABLE])].flatMap(
    (group) => group ?? [],
  );
  ui.update({ dialog: { kind: 'help', now: keysNow(groups, ui.state), sections: keySections(groups), top: 0 } });
}

const isInboxWaiting = (state: State): boolean =>
  state.view !== 'inbox' && state.view !== 'review' && ownInboxOf(state).length > 0;

// biome-ignore format: a table reads best with one row to a line
const NAVIGATION_KEYS: KeyGroup = { title: 'Getting around', bindings: [
  bind(TABS.map((_, index) => index + 1).join(' '), ['navigation'], TABS.map(({ tab }) => tab).join(', '), showNumberedView, { brief: [`1-${TABS.length}`, 'Go to a view'], hint: [1.1, '2', 'inbox', isInboxWaiting] }),
  bind('tab shift+tab', ['navigation'], 'The next view, or the one before', cycleViews, { shown: 'Tab' }),
  bind('j k down up', ['navigation'], 'Select, or scroll', step, { brief: ['j/k', 'Select'], hint: [6, 'j/k', 'next', isInLongInbox] }),
  bind('g G home end', ['navigation'], 'Jump to the top or the bottom', jump, { brief: ['g/G', 'Top, bottom'] }),
  bind('pageup pagedown', ['anywhere'], 'Jump a page', turnPage, { brief: ['PgDn', 'Jump a page'], when: hasPages }),
  bind('enter', ['task'], 'Open', (ui) => (isBroken(ui.state) ? openInEditor(ui) : openSelected(ui)), { when: (state) => focusOf(state) !== DETAIL && Boolean(viewPane(state).list?.items(state).length), hint: [2, '⏎', 'open', hasTask] }),
  bind('escape', ['navigation'], 'Go back, or clear the marks or the filter', goBack, { hint: [3.5, 'esc', 'back', isInside] }),
  bind('/', ['navigation'], 'Filter', startFilter, { opensField: true, hint: [4.5, '/', 'filter', (state) => focusOf(state) !== DETAIL && viewOf(state).isFiltered === true] }),
  bind('p', ['navigation'], 'Switch to another board', openSwitcher, { hint: [12, 'p', 'boards', (state) => !isInside(state)] }),
  bind('U', ['navigation'], 'Recover changes that git took away', offerRecovery, { when: (state) => state.lostFiles.length > 0 }),
  bind('S', ['navigation'], 'End the first-run guide', finishGuide, { when: (state) => guideStep(state.board) !== undefined }),
  bind('?', ['navigation'], 'List the keys that apply now', openHelp, { hint: [0, '?', 'keys'] }),
  bind('ctrl+l', ['anywhere'], 'Redraw the screen', (ui) => ui.host.redraw()),
  bind('q', ['navigation'], 'Quit. Ctrl-C quits from anywhere, and Ctrl-Z suspends', quit, { hint: [0, 'q', 'quit'] }),
] };

export const KEY_TABLE: KeyGroup[] = [
  PLAN_KEYS,
  ...VIEWS.flatMap(({ keys }) => keys ?? []),
  TASK_KEYS,
  NAVIGATION_KEYS,
  DIALOG_KEYS,
];

type Hint = { keys: string; label: string; isPinned: boolean };

const BINDINGS = KEY_TABLE.flatMap(({ bindings }) => bindings);

export function bindingFor(state: State, key: string): Binding | undefined {
  const focus = focusOf(state);
  return BINDINGS.find(
    (binding) => binding.keys.includes(key) && worksIn(binding, focus) && (binding.when?.(state, key) ?? true),
  );
}

export function opensFieldSomewhere(key: string): boolean {
  return key.length === 1 && BINDINGS.some(({ keys, opensField }) => opensField && keys.includes(key));
}

/** The keys that would do something now, the most useful first. */
export function footerHints(state: State): Hint[] {
  return BINDINGS.filter((binding) => bindingFor(state, binding.keys[0] ?? '') === binding)
    .map((binding) => offeredHint(binding, state))
    .filter((hint) => hint !== undefined)
    .sort(([left], [right]) => (left || LAST) - (right || LAST))
    .map(([rank, keys, label]) => ({ keys, label, isPinned: rank === 0 }));
}
