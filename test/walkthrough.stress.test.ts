import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { standIns } from './clients/stand-ins/install.ts';
import { emptyProject, REPOSITORY } from './helpers/project.ts';

const write = (edit, condition = 1) => [{ edit }, { shell: `agboard ac check $AGBOARD_TASK ${condition}` }];

test("the walkthrough's commands land its three tasks", { timeout: 120_000 }, async () => {
  const page = fs.readFileSync(path.join(REPOSITORY, 'docs/walkthrough.md'), 'utf8');
  const script = [...page.matchAll(/^```sh\n(.*?)^```$/gms)].map(([, commands]) => commands).join('');
  const claude = standIns({
    '#1': [write('total.js')],
    '#2': [write('format.js'), write('commas.js', 2)],
    '#3': [write('receipt.js')],
  });
  const { folder, env } = emptyProject();
  const options = { cwd: folder, env: { ...env, ...claude.env, AGBOARD_ACTOR: 'human' }, stdin: 'ignore' };
  await execa('sh', ['-ec', script], options);

  const git = async (...args) => (await execa('git', args, { cwd: path.join(folder, 'shop') })).stdout.split('\n');
  const [board, ...earlier] = await git('log', '--format=%s');
  expect(board).toMatch(/^Board/);
  expect(earlier).toEqual(['Print a receipt', 'Format a price', 'Add up a cart', 'Write the plan']);
  expect(await git('status', '--porcelain')).toEqual(['']);
  expect(await git('worktree', 'list')).toHaveLength(1);
  expect(claude.timesHeard('Put a comma between thousands')).toBeGreaterThan(0);
});
