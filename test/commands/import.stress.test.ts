import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { boardProject } from '../helpers/project.ts';
import { beadsFile, contentsOf, link } from '../helpers/sources.ts';

test('killed, then run twice at once beside another writer, it brings each task in once', async () => {
  const rows = Array.from({ length: 300 }, (_, index) => ({
    id: `a-${index}`,
    dependencies: index > 0 ? [link(`a-${index - 1}`)] : [],
  }));
  const [file, project] = [beadsFile(rows), boardProject()];
  const killed = project.run(['import', file]);
  await vi.waitUntil(() => fs.existsSync(path.join(project.root, 'tasks/5')), { timeout: 60_000, interval: 5 });
  killed.kill('SIGKILL');
  await killed;
  await Promise.all([project.json('import', file), project.json('import', file), project.json('add', 'Mine')]);

  const { tasks, task, sourceIds, board } = await contentsOf(project);
  expect(tasks).toHaveLength(301);
  for (const { id, dependencies } of rows) {
    expect(sourceIds(task(id).dependsOn)).toEqual(dependencies.map((each) => each.depends_on_id));
  }
  expect(board.problems).toEqual([]);
}, 120_000);
