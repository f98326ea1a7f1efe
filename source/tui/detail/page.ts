import { describeProblem } from '../../model/board.ts';
import type { Page } from '../content/task-page.ts';
import { taskPage } from '../content/task-page.ts';
import { bodyArea, inside, panesOf } from '../state/layout.ts';
import { loadedTask, selectedProblem } from '../state/selection.ts';
import type { State } from '../state/state.ts';
import { paragraph } from '../text/wrap.ts';

export function detailPage(state: State): Page {
  const { width } = inside(panesOf(state).detail ?? bodyArea(state));
  const problem = selectedProblem(state);
  if (problem) {
    const advice = paragraph('Press e to mend it in your editor.', width, 'muted');
    return { lines: [...paragraph(describeProblem(problem), width, 'danger'), [], ...advice], stops: [] };
  }
  const loaded = loadedTask(state);
  return loaded
    ? taskPage(loaded, state.board, state.now, state.me, state.team, width, true)
    : { lines: [], stops: [] };
}
