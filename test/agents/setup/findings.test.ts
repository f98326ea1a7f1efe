import path from 'node:path';
import { expect, test } from 'vitest';
import { boardProject, writeFile } from '../../helpers/project.ts';

const reasonsOf = async (project) => (await project.json('doctor')).problems.map(({ reason }) => reason);

test("doctor names a client's setup that is broken or incomplete, and only where there is one", async () => {
  const project = boardProject();
  const write = (file, text) => writeFile(path.join(project.folder, file), text);
  write('.gemini/settings.json', '{broken');
  expect(await reasonsOf(project)).toEqual([]);
  await project.json('setup');
  expect(await reasonsOf(project)).toEqual([]);
  await project.json('setup', '--agent', 'codex', '--remove');

  write('AGENTS.md', 'Rewritten.\n');
  expect(await reasonsOf(project)).toEqual([expect.stringMatching(/Claude Code .* AGENTS\.md\. Run `agboard setup/)]);
  write('.claude/settings.json', '{}');
  expect(await reasonsOf(project)).toEqual([expect.stringContaining('outdated in .claude/settings.json')]);
  write('.claude/settings.json', '{broken');
  expect(await reasonsOf(project)).toEqual([expect.stringContaining('.claude/settings.json')]);
});

test('doctor names a task that is kept for a client which is not here', async () => {
  const project = boardProject();
  project.env.PATH = '/usr/bin:/bin';
  project.writeTask(1, { labels: ['agent:codex'] });
  project.writeTask(2, { labels: ['agent:codx'] });
  expect(await reasonsOf(project)).toEqual([
    expect.stringContaining('codex, which is not on the PATH'),
    expect.stringContaining('codx, which is none of claude'),
  ]);
});
