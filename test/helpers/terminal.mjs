// A program in a real pseudo-terminal, with a terminal emulator to read its screen. It needs no test runner.
import { readSync, writeSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { spawn } from '@lydell/node-pty';
import xterm from '@xterm/headless';

export const KEYS = {
  enter: '\r',
  escape: '\x1b',
  tab: '\t',
  backspace: '\x7f',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  pageDown: '\x1b[6~',
  ctrl: (letter) => String.fromCharCode(letter.charCodeAt(0) - 96),
};

/** Node takes the hang-up at a program's exit for the end of its output, so the rest is read before the close. */
function onOutput(child, receive) {
  const decoder = new StringDecoder();
  child.onData((bytes) => receive(decoder.write(bytes)));
  const socket = child._socket;
  const destroy = socket._destroy;
  socket._destroy = (...args) => {
    const bytes = Buffer.alloc(4096);
    try {
      for (let size = readSync(child.fd, bytes); size > 0; size = readSync(child.fd, bytes)) {
        receive(decoder.write(bytes.subarray(0, size)));
      }
    } catch (error) {
      if (error.code !== 'EIO' && error.code !== 'EAGAIN') throw error;
    }
    destroy.apply(socket, args);
  };
}

/** `child.write` blocks until the program has read it all, and so for ever if the program waits to write meanwhile. */
async function writeWhileReading(child, text) {
  for (let rest = Buffer.from(text); rest.length > 0; await nextTurn()) {
    try {
      rest = rest.subarray(writeSync(child.fd, rest));
    } catch (error) {
      if (error.code !== 'EAGAIN') throw error;
    }
  }
}

/** `background`, as `#rrggbb`, is what the terminal answers when asked for its colour. Call `close` at the end. */
export function openTerminal(file, args, { cwd, env = {}, columns = 80, rows = 24, background } = {}) {
  const emulator = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
  const child = spawn(file, args, {
    name: 'xterm-256color',
    cols: columns,
    rows,
    cwd,
    env: { ...process.env, ...env },
    encoding: null,
  });
  const listeners = new Set();
  let hasExited = false;

  emulator.onTitleChange((title) => {
    terminal.title = title;
  });
  emulator.parser.registerOscHandler(11, () => {
    if (background) child.write(`\x1b]11;rgb:${background.slice(1).match(/../g).join('/')}\x1b\\`);
    return true;
  });
  onOutput(child, (data) => {
    terminal.output += data;
    emulator.write(data, () => {
      for (const listener of listeners) listener();
    });
  });

  const terminal = {
    emulator,
    pid: child.pid,
    /** Every byte that the program has written. */
    output: '',
    title: '',
    /** Resolves to `{exitCode, signal}` once all the output is on the screen. */
    exited: new Promise((resolve) => {
      child.onExit((result) => {
        hasExited = true;
        emulator.write('', () => resolve(result));
      });
    }),
    type: (text) => child.write(text),
    /** Await a paste that is longer than the terminal's buffer of a few KB. */
    paste: (text) => writeWhileReading(child, `\x1b[200~${text}\x1b[201~`),
    click: (x, y) => child.write(`\x1b[<0;${x + 1};${y + 1}M\x1b[<0;${x + 1};${y + 1}m`),
    wheelDown: (x, y) => child.write(`\x1b[<65;${x + 1};${y + 1}M`),
    kill: (signal) => child.kill(signal),
    /** As when the terminal's window is closed. */
    hangUp: () => child.destroy(),
    resize(newColumns, newRows) {
      emulator.resize(newColumns, newRows);
      child.resize(newColumns, newRows);
    },
    lines() {
      const buffer = emulator.buffer.active;
      return Array.from({ length: emulator.rows }, (_, y) =>
        buffer
          .getLine(buffer.baseY + y)
          .translateToString(true, 0, emulator.cols)
          .trimEnd(),
      );
    },
    screen: () => terminal.lines().join('\n'),
    /** Waits until the screen holds a text, matches a pattern or satisfies a function, and returns it. */
    waitFor(wanted, timeout = 30_000) {
      const matches = (screen) => {
        if (typeof wanted === 'function') return wanted(screen);
        return typeof wanted === 'string' ? screen.includes(wanted) : wanted.test(screen);
      };
      return new Promise((resolve, reject) => {
        const timer = setTimeout(() => {
          listeners.delete(check);
          reject(new Error(`The screen never showed ${wanted}:\n${terminal.screen()}`));
        }, timeout);
        function check() {
          // A frame may arrive in several pieces.
          if (emulator.modes.synchronizedOutputMode) return;
          const screen = terminal.screen();
          if (!matches(screen)) return;
          clearTimeout(timer);
          listeners.delete(check);
          resolve(screen);
        }
        listeners.add(check);
        check();
      });
    },
    /** Types, and waits for what should follow. */
    press(keys, wanted) {
      child.write(keys);
      return terminal.waitFor(wanted);
    },
    close() {
      if (!hasExited) child.kill('SIGKILL');
    },
  };
  return terminal;
}
