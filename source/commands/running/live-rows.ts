// On a terminal, a row for each agent stays below the lines that events print.
import { stripVTControlCharacters } from 'node:util';
import type { AgentRow } from '../../model/team/work.ts';
import type { RunEvent } from '../../runner/options.ts';
import { takeWidth, widthOf } from '../../text/width.ts';
import { agentCells } from '../team/agents.ts';
import { printEvent } from './run-display.ts';

const REDRAW_MS = 1000;
const IDLE_ROW = '  Waiting for a task. Ctrl-C stops.';

function rowLines(agents: AgentRow[], width: number): string[] {
  const rows = agents.map((agent) => agentCells(agent).map((cell) => stripVTControlCharacters(cell)));
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => widthOf(row[column] ?? ''))));
  const line = (row: string[]): string =>
    row.flatMap((cell, column) => (widths[column] ? cell + ' '.repeat(widths[column] - widthOf(cell)) : [])).join('  ');
  return rows.map((row) => takeWidth(`  ${line(row)}`.trimEnd(), width));
}

export type LiveRows = {
  onEvent: (event: RunEvent) => void;
  /** The rows would overwrite a question on the terminal. */
  hideDuring: (asking: () => Promise<void>) => Promise<void>;
  close: () => void;
};

export function liveRows(terminal: NodeJS.WriteStream): LiveRows {
  let isHidden = false;
  let agents: AgentRow[] = [];
  let drawn = 0;
  const rows = (): string[] =>
    agents.length > 0 ? rowLines(agents.slice(0, (terminal.rows || 24) - 2), (terminal.columns || 80) - 1) : [IDLE_ROW];
  const draw = (lines: string[]): void => {
    if (isHidden) return;
    terminal.write(`${drawn > 0 ? `\u001b[${drawn}F\u001b[J` : ''}${lines.map((line) => `${line}\n`).join('')}`);
    drawn = lines.length;
  };
  const timer = setInterval(() => draw(rows()), REDRAW_MS).unref();
  return {
    onEvent(event) {
      if (event.kind === 'status') agents = event.status.agents;
      else {
        draw([]);
        printEvent(event);
      }
      draw(rows());
    },
    async hideDuring(asking) {
      if (isHidden) return;
      draw([]);
      isHidden = true;
      await asking().finally(() => {
        isHidden = false;
      });
    },
    close() {
      clearInterval(timer);
      draw([]);
    },
  };
}
