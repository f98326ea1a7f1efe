// The demo, started in a project of the user's that it must leave alone.
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { boardProject, COMMAND, scratchFolder } from './project.ts';
import { until } from './team.ts';
import { openTerminal } from './terminal.mjs';

export function demoProject() {
  const project = boardProject();
  const temporary = scratchFolder();
  const env = { ...project.env, TMPDIR: temporary, AGBOARD_BOARD: project.root, AGBOARD_ACTOR: 'human' };
  const copies = () => fs.readdirSync(temporary).map((name) => path.join(temporary, name));
  return {
    copies,
    run: (...args) => project.run(['demo', ...args], { env }),
    open() {
      const terminal = openTerminal(process.execPath, [COMMAND, 'demo'], { cwd: project.folder, env });
      onTestFinished(terminal.close);
      return terminal;
    },
    async expectNoTrace() {
      // `e` adds each process's environment, which names the copy in all that the demo starts.
      await until(async () => expect((await execa('ps', ['axeww'])).stdout.includes(temporary)).toBe(false));
      expect(copies()).toEqual([]);
      expect(fs.readdirSync(project.root)).toEqual(['BOARD.md']);
      expect(fs.existsSync(path.join(env.AGBOARD_HOME, 'boards.json'))).toBe(false);
    },
  };
}
