import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { boardProject, scratchFolder } from '../helpers/project.ts';
import { KEYS } from '../helpers/terminal.mjs';
import { mount } from './harness.tsx';

async function formWithTwoClients() {
  const programs = scratchFolder();
  for (const name of ['claude', 'codex']) fs.writeFileSync(path.join(programs, name), '', { mode: 0o755 });
  vi.stubEnv('PATH', programs);
  onTestFinished(() => vi.unstubAllEnvs());
  const project = boardProject();
  project.writeTask(1, { assignee: 'ai' });
  const board = await mount(project);
  await board.press('T');
  await board.until('◉ codex');
  return board;
}

test('the reviewer stays another client than the author when the agent is changed', async () => {
  const board = await formWithTwoClients();
  expect(await board.press(KEYS.right)).toMatch(/Agent.*◉ codex[\s\S]*Reviewer.*◉ claude/);
});

test('a reviewer that the person has picked stays', async () => {
  const board = await formWithTwoClients();
  await board.press('\t\t\t\t\t', 's', '\t\t\t\t');
  expect(await board.press(KEYS.right)).toMatch(/Agent.*◉ codex[\s\S]*Reviewer.*◉ same agent/);
});
