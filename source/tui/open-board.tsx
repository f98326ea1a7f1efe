import { Writable } from 'node:stream';
import { render } from 'ink';
import { checkBranch, checkSync, welcome } from './actions/boards.ts';
import { loadOperations } from './actions/changes.ts';
import { unsentTexts } from './actions/unsent.ts';
import { App } from './app.tsx';
import { type BoardOptions, createUi } from './create-ui.ts';
import type { Size } from './state/state.ts';
import { runEditor, runProgram } from './terminal/programs.ts';
import { Terminal } from './terminal/terminal.ts';
import { teamFarewell } from './views/agents/team/steering.ts';

/** Takes the place of stdout for Ink, whose own frames are empty: `Screen` writes the real ones. */
function inkOutput(): NodeJS.WriteStream {
  const sink = new Writable({ write: (_chunk, _encoding, done) => done() });
  return Object.assign(sink, { columns: 80 }) as NodeJS.WriteStream;
}

/** Ages are shown in minutes, and a checkout need not touch the board's files. */
const CLOCK_MILLISECONDS = 20_000;

/** At most this much typing is lost if the process is killed outright. */
const KEEP_MILLISECONDS = 2000;
/** How often the header looks at what a sync in the background has found. */
const SYNC_MILLISECONDS = 1000;

const windowSize = (): Size => ({ columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 });

/**
 * Each update replaces a large board, and by default the heap would grow to four times what is live. This comes after
 * start-up, because V8 refuses saved bytecode once a flag has changed.
 */
async function limitHeapGrowth(): Promise<void> {
  (await import('node:v8')).default.setFlagsFromString('--heap-growing-percent=30');
}

/** Runs the interactive board until the person or a signal ends it. The terminal is restored by then. */
export async function openBoard(options: BoardOptions): Promise<void> {
  const terminal = new Terminal();
  const { screen } = terminal;
  const ending = new AbortController();
  const ended = new Promise((resolve) => ending.signal.addEventListener('abort', resolve));
  const quit = (): void => ending.abort();
  const ui = await createUi(options, windowSize(), {
    quit,
    stop: terminal.stop,
    redraw: () => screen.redraw(),
    point: (mouse) => screen.point(mouse),
    setBackground: (color) => screen.setBackground(color),
    notify: (message) => terminal.notify(message),
    setTitle: (title) => terminal.setTitle(title),
    openEditor: (file, line, folder) => terminal.suspendTerminal(() => runEditor(file, line, ending.signal, folder)),
    runProgram: (program) => terminal.suspendTerminal(() => runProgram(program, ending.signal)),
  });

  ending.signal.addEventListener('abort', () => ui.close());

  const resize = (): void => {
    ui.run(() => {
      ui.update({ size: windowSize() });
      screen.redraw();
    });
  };
  // While the editor has the terminal, Ctrl-C and Ctrl-\ are meant for the editor.
  const interrupt = (): void => (terminal.isLent ? undefined : quit());
  const tick = (): void => {
    ui.update({ now: Date.now() });
    checkBranch(ui);
  };
  const clock = setInterval(() => ui.run(tick), CLOCK_MILLISECONDS);
  const syncing = setInterval(() => ui.state.sync && ui.run(checkSync), SYNC_MILLISECONDS);
  const keeping = setInterval(() => ui.keepUnsent?.(false), KEEP_MILLISECONDS);
  // A write that was still waiting at the end may have gone through since, or the process may have crashed.
  process.once('exit', () => ui.keepUnsent?.(true));
  process.on('SIGTERM', quit).on('SIGHUP', quit).on('SIGINT', interrupt).on('SIGQUIT', interrupt);
  // These two stay: a terminal that has hung up may report it after the board has closed.
  process.stdin.on('end', quit).on('error', quit);
  process.stdout.on('error', quit).on('resize', resize);
  terminal.open();
  terminal.printAtExit(
    () =>
      unsentTexts(ui)
        .map((text) => `${text}\n\n`)
        .join('') + teamFarewell(ui.state),
  );
  const ink = render(<App ui={ui} screen={screen} />, {
    stdout: inkOutput(),
    debug: true,
    patchConsole: false,
    exitOnCtrlC: false,
  });
  try {
    // Queued ahead of any key, yet loading only starts once the first frame is out.
    ui.run(async () => {
      terminal.setPreferences((await loadOperations()).readPreferences());
      await limitHeapGrowth();
      if (options.root && !options.demo) await welcome(ui);
    });
    await Promise.race([ended, ink.waitUntilExit()]);
  } finally {
    terminal.close();
    ink.unmount();
    clearInterval(clock);
    clearInterval(syncing);
    clearInterval(keeping);
    ui.close();
    process.stdout.off('resize', resize);
    process.off('SIGTERM', quit).off('SIGHUP', quit).off('SIGINT', interrupt).off('SIGQUIT', interrupt);
  }
}
