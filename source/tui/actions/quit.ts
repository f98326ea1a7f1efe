import { openMenu } from '../dialogs/actions.ts';
import type { Ui } from '../state/ui.ts';
import { quitOrAskAboutTeam } from '../views/agents/team/steering.ts';
import { nameTasks } from './changes.ts';

/** Quitting stops a landing, which leaves the work as it was. So it asks first. */
export function quit(ui: Ui): void {
  const ids = [...ui.state.team.settling.keys()].map((id) => ({ id }));
  if (ids.length === 0) {
    quitOrAskAboutTeam(ui);
    return;
  }
  const items = [
    { key: 'n', label: 'Stay until that is done', run: () => {} },
    { key: 'y', label: 'Stop it and quit', detail: 'no work is lost', run: () => quitOrAskAboutTeam(ui) },
  ];
  openMenu(ui, { title: 'Quit now?', text: `The board is still busy with ${nameTasks(ids)}.`, items });
}
