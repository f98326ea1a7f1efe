import { membersOf } from '../../../model/order.ts';
import { epicIdFrom, freeEpicId } from '../../../model/rules/epics.ts';
import { change } from '../../actions/changes.ts';
import { openSelected } from '../../actions/navigation.ts';
import { confirm, openForm } from '../../dialogs/actions.ts';
import { type FormValues, textInput } from '../../dialogs/state.ts';
import { bind } from '../../keys/binding.ts';
import { selectId } from '../../state/focus.ts';
import type { KeyGroup, State, Ui, View } from '../../state/state.ts';
import { EpicsView } from './epics-view.tsx';
import { EPIC_LIST, EPICS, epicsState, loadEpic, MEMBER_LIST, MEMBERS, PLAN, selectedEpic, stepPane } from './state.ts';

function hasEpic(state: State): boolean {
  return selectedEpic(state)?.epic !== undefined;
}

function addEpic(ui: Ui): void {
  const inputs = [
    textInput('line', 'name', 'Name', '', 'What is the goal?'),
    textInput('line', 'id', 'ID', '', 'Made from the name'),
    textInput('text', 'body', 'Plan', '', 'Markdown that agents read before each task'),
  ];
  const submit = async (value: FormValues): Promise<void> => {
    const id = value('id').trim().toUpperCase() || freeEpicId(epicIdFrom(value('name')), ui.state.board.epics);
    await change(ui, async ({ operations, session, record }) => {
      record(await operations.addEpic(session, id, { name: value('name'), body: value('body') }));
      return `Added epic ${id}. Press n to add its tasks.`;
    });
    ui.update(selectId(ui.state, EPIC_LIST, id));
    epicsState.update(ui, { pane: 'members', top: 0 });
  };
  openForm(ui, { title: 'New epic', inputs, submit });
}

function editEpic(ui: Ui): void {
  const { epic, pane } = epicsState.of(ui.state);
  if (!epic || epic.id !== selectedEpic(ui.state)?.id) return;
  const inputs = [
    textInput('line', 'name', 'Name', epic.name),
    textInput('line', 'color', 'Colour', epic.color, '#3B82F6'),
    textInput('text', 'body', 'Plan', epic.body, 'Markdown that agents read before each task'),
  ];
  const submit = (value: FormValues, changed: string[]): Promise<void> =>
    change(ui, async ({ operations, session, record }) => {
      record(await operations.reviseEpic(session, epic, Object.fromEntries(changed.map((key) => [key, value(key)]))));
      return `Edited epic ${epic.id}.`;
    });
  openForm(ui, { title: `Edit epic ${epic.id}`, inputs, submit, isEdit: true, focus: pane === 'plan' ? 2 : 0 });
}

async function reorderEpic(ui: Ui, key: string): Promise<void> {
  const id = selectedEpic(ui.state)?.id ?? '';
  await change(ui, async ({ operations, session, record }) => {
    record(await operations.shiftEpic(session, id, key === 'J' ? 1 : -1));
    return `Moved epic ${id} ${key === 'J' ? 'down' : 'up'}.`;
  });
}

function removeEpic(ui: Ui): void {
  const id = selectedEpic(ui.state)?.id ?? '';
  if (membersOf(ui.state.board, id).length > 0) {
    ui.say(`Epic ${id} has tasks, open or archived. Give them another epic first: * marks them, i edits.`, 'attention');
    return;
  }
  const run = (): Promise<void> =>
    change(ui, async ({ operations, session }) => {
      await operations.removeEpic(session, id);
      return `Deleted epic ${id}.`;
    });
  confirm(ui, `Delete epic ${id}?`, 'Its plan goes too, and undo can’t bring it back.', {
    label: 'Delete for good',
    run,
  });
}

// biome-ignore format: a table reads best with one row to a line
const EPIC_KEYS: KeyGroup = { title: 'Epics', bindings: [
  bind('n', [EPICS, PLAN], 'Add an epic', addEpic, { opensField: true, hint: [3, 'n', 'new epic'] }),
  bind('i', [EPICS, PLAN], 'Edit its name, colour and plan', editEpic, { opensField: true, when: hasEpic, hint: [4, 'i', 'edit'] }),
  bind('J K', [EPICS], 'Move it down or up in the order of work', reorderEpic, { when: hasEpic, hint: [5, 'J/K', 'order'] }),
  bind('D', [EPICS, PLAN], 'Delete it, if it has no tasks', removeEpic, { when: hasEpic }),
  bind('enter', [EPICS], 'Go to its tasks', openSelected, { hint: [2, '⏎', 'open', hasEpic] }),
  bind('h l left right', [EPICS, MEMBERS, PLAN], 'The pane on the left or right', stepPane, { hint: [6, 'h/l', 'pane'] }),
] };

export const epicsView: View = {
  name: 'epics',
  tab: 'Epics',
  Component: EpicsView,
  panes: [EPICS, MEMBERS, PLAN],
  focus: (state) => ({ epics: EPICS, members: MEMBERS, plan: PLAN })[epicsState.of(state).pane],
  keys: EPIC_KEYS,
  epicId: (state) => selectedEpic(state)?.epic?.id,
  load: loadEpic,
  goBack(ui) {
    const { pane } = epicsState.of(ui.state);
    epicsState.update(ui, { pane: 'epics' });
    return pane !== 'epics';
  },
  onSwitchView: (ui) => epicsState.update(ui, { pane: 'epics', top: 0 }),
  revealTask(ui, id) {
    if (ui.state.view === 'epics') ui.update(selectId(ui.state, MEMBER_LIST, id));
  },
};
