import { expect } from 'vitest';
import { boardProject } from '../../helpers/project.ts';

export const MIB = 2 ** 20;
export const FILE = 'tasks/1/TASK.md';
export const titled = (yaml) => `---\ntitle: Pay\n${yaml}\n---\n`;
export const filled = (text) => text.repeat((2 * MIB - 300) / text.length);
export const refusal = (code, words) => ({ code, message: expect.stringMatching(words) });

export function projectWith(content) {
  const project = boardProject();
  project.write(FILE, content);
  return project;
}

export const addNoteCapped = (project) =>
  project.run(['history', 'add', 1, '--reason', 'Seen', '--json'], {
    env: { NODE_OPTIONS: '--max-old-space-size=320' },
  });
