import type { Format, RemoteFormat } from '../source.ts';

/** Every format, by its name in `--from` and in a task's `source.tool`. Help reads the names without loading a reader. */
export const FORMATS: Record<string, () => Promise<{ format: Format | RemoteFormat }>> = {
  'backlog-md': () => import('./backlog-md/index.ts'),
  beads: () => import('./beads.ts'),
  'agent-board': () => import('./agent-board/index.ts'),
  openspec: () => import('./openspec.ts'),
  'spec-kit': () => import('./spec-kit.ts'),
  kiro: () => import('./kiro.ts'),
  'task-master': () => import('./task-master.ts'),
  // After the other plans, since it can read their files too.
  markdown: () => import('./markdown.ts'),
  github: () => import('./github.ts'),
};
