// The board under ink-testing-library, on real files. Only the terminal is a stand-in.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { render } from 'ink-testing-library';
import { expect, onTestFinished, vi } from 'vitest';
import { showTask } from '../../source/operations/reading/show.ts';
import { App } from '../../source/tui/app.tsx';
import { createUi } from '../../source/tui/create-ui.ts';
import { handleInput } from '../../source/tui/keys/handle-input.ts';
import { parseInput } from '../../source/tui/terminal/parse-input.ts';

export const minutesAgo = (minutes) => `${new Date(Date.now() - minutes * 60_000).toISOString().slice(0, 19)}Z`;
export const conditions = (...done) =>
  done.map((each, index) => ({ id: `AC-${index + 1}`, text: `Check ${index + 1}`, done: each }));

/** The fields of a task that waits for an answer. */
export function asking(question, minutes = 5, requestId = 'r1') {
  const choices = [
    { id: 'drop', label: 'Drop them' },
    { id: 'keep', label: 'Keep them' },
  ];
  return {
    taskStatus: 'doing',
    agentStatus: 'pending',
    pendingRequestId: requestId,
    pendingRequest: { question, choices, recommendedChoiceId: 'keep', askedAt: minutesAgo(minutes) },
  };
}

export async function mount(project, { columns = 80, rows = 24, hasBoard = true, isDrawn = true } = {}) {
  const names = ['quit', 'stop', 'redraw', 'notify', 'setTitle', 'setBackground', 'point', 'openEditor', 'runProgram'];
  const host = Object.fromEntries(names.map((name) => [name, vi.fn()]));
  const ui = await createUi(
    { root: hasBoard ? project.root : undefined, cwd: project.folder },
    { columns, rows },
    host,
  );
  const ink = render(isDrawn ? <App ui={ui} /> : null);
  onTestFinished(() => {
    ui.close();
    ink.unmount();
  });
  const screen = () => ink.lastFrame();
  return {
    ui,
    host,
    screen,
    /** Resolves to the screen once the keys have had their effect. A lone Escape needs no waiting for. */
    async press(...keys) {
      for (const each of keys) for (const input of parseInput(each, true).inputs) handleInput(ui, input);
      await ui.run(() => {});
      await nextTurn();
      await nextTurn();
      return screen();
    },
    until: (text) => vi.waitFor(() => expect(screen()).toContain(text), { timeout: 20_000, interval: 20 }),
    task: (id) => showTask(project.root, id),
  };
}
