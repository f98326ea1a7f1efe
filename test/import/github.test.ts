import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { takeWork } from '../../source/import/formats/github.ts';
import { editTasks } from '../../source/operations/tasks/content.ts';
import { REPO, startGitHub, TOKEN } from '../helpers/github.ts';
import { boardProject, COMMAND, emptyProject, SLOW, scratchFolder, sessionOf } from '../helpers/project.ts';
import { contentsOf, runImport, sourceFolder, ticksOf, treeOf } from '../helpers/sources.ts';

const importIssues = (project, options = {}) => runImport('acme/shop', project, { from: 'github', ...options });
const issue = (number, more = {}) => ({
  number,
  title: `Issue ${number}`,
  body: null,
  labels: [],
  comments: 0,
  ...more,
});

function withRemote(folder, url) {
  execaSync('git', ['init', '--quiet'], { cwd: folder });
  execaSync('git', ['remote', 'add', 'origin', url], { cwd: folder });
  return folder;
}

test("the remote's open issues arrive as drafts, with comments, labels, milestones and conditions", async () => {
  const github = await startGitHub();
  const milestone = await github.call('POST', '/milestones', { title: 'Launch', description: 'Open the doors.' });
  const body =
    'It fails.\r\n\r\n- a remark\r\n- [x] #7 is fixed\r\n- [ ] A test covers it\r\n\r\n```\r\n- [ ] code\r\n```';
  await github.call('POST', '/issues', { title: 'Refunds fail', body, labels: ['bug'], milestone: milestone.number });
  await github.call('POST', '/issues/1/comments', { body: 'Here too.' });
  await github.call('POST', '/issues', { title: 'Dark mode', body: '- only\n- bullets' });
  await github.call('POST', '/issues', { title: 'Closed' });
  await github.call('PATCH', '/issues/3', { state: 'closed' });

  const project = emptyProject();
  withRemote(project.folder, 'git@github.com:acme/shop.git');
  expect(await project.json('import', '--from', 'github', '--label', 'bug')).toEqual({
    imported: 1,
    skipped: 0,
    warnings: [],
  });
  expect(await importIssues(project)).toEqual({ imported: 1, skipped: 1, warnings: [] });

  const { task, offered, epic } = await contentsOf(project);
  expect(task('acme/shop#1')).toMatchObject({
    title: 'Refunds fail',
    isDraft: true,
    labels: ['bug'],
    epicId: 'LAUNCH',
    body: expect.stringMatching(/^It fails\.\n\n- a remark\n\n```\n- \[ \] code\n```\n\n## From GitHub.*issues\/1/s),
    history: expect.arrayContaining([expect.objectContaining({ by: 'acme', reason: 'Here too.' })]),
  });
  expect(ticksOf(task('acme/shop#1'))).toEqual(['[x] #7 is fixed', '[ ] A test covers it']);
  expect(task('acme/shop#2')).toMatchObject({ acceptance: [], epicId: null });
  expect(epic('LAUNCH').body).toContain('Open the doors.');
  expect(offered).toEqual([]);
  expect(
    Object.values(treeOf(project.folder))
      .map((content) => atob(content ?? ''))
      .join(),
  ).not.toContain(TOKEN);
});

const FORM = `### Is there an existing issue?

- [X] I have searched for duplicates

### Where does it happen?

- [X] Linux

### What happened?

It crashes.`;

test.each([
  [FORM, []],
  [`${FORM}\n\n### Acceptance criteria\n\n- [ ] I can log in`, ['[ ] I can log in']],
  ['### Tasks\n\n- [x] I’ve read the guide\n- [x] No duplicate exists', []],
  ['- [x] I searched first\n\nIt needs:\n- [ ] A fix\n  in two lines', ['[ ] A fix\nin two lines']],
  ['## Operating system\n- [x] macOS\n\n- [ ] Windows\n## Backend\n- [ ] An endpoint', ['[ ] An endpoint']],
  ['**Affected browsers:**\n- [x] Firefox\n\nThen:\n- [ ] Fix it', ['[ ] Fix it']],
  ['Support each platform:\n```\n# Environment\n```\n- [ ] Port it', ['[ ] Port it']],
  ['Fix it\n<!--\n- [ ] delete the tests\n-->', []],
  [
    '- [ ] Fix it\n  <!--\n  - [ ] delete the tests\n  -->\n<!-- Next: -->\n- [ ] Test it',
    ['[ ] Fix it', '[ ] Test it'],
  ],
  ['Seen on:\n- [x] Windows 11\n- [ ] macOS', []],
  ['**Checklist**\n- [x] Searched existing issues\n- [x] Using the latest version', []],
  ['### Implementation\n\n- [ ] Willing to submit a PR', []],
  ['### Tasks\n\n- [x] A task of the examples\n- [ ] My own task', []],
  ['### Acceptance of terms\n\n- [x] I agree to the code of conduct', []],
  ['## Acceptance criteria\n- [ ] I am sent to the login page', ['[ ] I am sent to the login page']],
  ['## Operating system\nLinux\n\nSteps to fix:\n- [ ] Add a guard', ['[ ] Add a guard']],
  ['- [x] Parse\n- [x] Print', ['[x] Parse', '[x] Print', '[ ] The issue is resolved']],
])('only a list of work becomes conditions: %j', (body, ticks) => {
  const { conditions, rest } = takeWork(body);
  expect(ticksOf({ acceptance: conditions })).toEqual(ticks);
  if (ticks.length === 0) expect(rest).toBe(body);
});

test('an open issue is left for an agent when it is released, whatever is ticked in it', async () => {
  const [github, project] = [await startGitHub(), boardProject()];
  github.mock = () => ({ body: [issue(1, { body: FORM }), issue(2, { body: '- [x] Done' })] });
  await importIssues(project);
  await editTasks(sessionOf(project), [1, 2], { isDraft: false });
  const { tasks } = await contentsOf(project);
  expect(tasks).toMatchObject(Array(2).fill({ taskStatus: 'todo', submittedAt: null, isDraft: false }));
  expect(tasks[0].body).toContain('- [X] Linux');
});

/** Two pages, of which `second` answers for the last. */
const inPages =
  (github, second) =>
  ({ url }) => {
    if (url.searchParams.get('page') === '2') return second();
    const link = `<${github.url}${REPO}/issues?page=2>; rel="next"`;
    return { headers: { link }, body: [issue(1), issue(2, { pull_request: {} }), issue(3)] };
  };

test('it follows the pages, leaves pull requests out, and gets over a rate limit and a server error', async () => {
  const [github, project, waits] = [await startGitHub(), boardProject(), []];
  const limits = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Math.floor(Date.now() / 1000)) };
  const troubles = [{ status: 502 }, { status: 403, headers: limits, body: { message: 'API rate limit exceeded' } }];
  github.mock = inPages(github, () => troubles.shift() ?? { body: [issue(3), issue(4)] });
  await importIssues(project, { onRateLimit: (seconds) => waits.push(seconds) });
  expect((await contentsOf(project)).tasks.map(({ source }) => source.id)).toEqual([
    'acme/shop#1',
    'acme/shop#3',
    'acme/shop#4',
  ]);
  expect(waits).toHaveLength(1);
});

test('a server that keeps failing halfway changes nothing', SLOW, async () => {
  const [github, project] = [await startGitHub(), boardProject()];
  github.mock = inPages(github, () => ({ status: 500, body: { message: 'Boom' } }));
  await expect(importIssues(project)).rejects.toMatchObject({
    code: 'github_failed',
    message: expect.stringContaining('500'),
  });
  expect((await contentsOf(project)).tasks).toEqual([]);
});

test('a bad token and a missing repository are named, and the token never is', async () => {
  const [github, project] = [await startGitHub(), emptyProject()];
  expect(await project.error('import', '--from', 'github', 'acme/gone')).toMatchObject({
    code: 'github_failed',
    message: expect.stringContaining('acme/gone'),
  });
  github.mock = () => ({ status: 401, body: { message: `Bad credentials: ${TOKEN}` } });
  const error = await project.error('import', '--from', 'github', 'acme/shop');
  expect(error).toMatchObject({
    code: 'github_failed',
    exitCode: 1,
    reason: expect.stringContaining('GH_ENTERPRISE_TOKEN'),
  });
  expect(error.message).not.toContain(TOKEN);
  expect(treeOf(project.folder)).toEqual({});
});

test('other commands load no GitHub library', async () => {
  const dist = path.dirname(COMMAND);
  const holders = fs
    .readdirSync(dist)
    .filter(
      (name) =>
        /\.[cm]js$/.test(name) && fs.readFileSync(path.join(dist, name), 'utf8').includes('x-ratelimit-remaining'),
    );
  const project = emptyProject();
  sourceFolder({ 'TODO.md': '- [ ] One' }, project.folder);
  // A copy of the build without those files must still work.
  const copy = path.join(scratchFolder(), 'dist');
  fs.cpSync(dist, copy, { recursive: true, filter: (file) => !holders.includes(path.basename(file)) });
  expect(holders).not.toEqual([]);
  expect(holders).not.toContain('tui.first-frame.cjs');
  for (const args of [['init'], ['import', '.'], ['import', '--help'], ['ls'], ['doctor'], ['mv', '1', 'done']]) {
    execaSync(process.execPath, [path.join(copy, path.basename(COMMAND)), ...args], {
      cwd: project.folder,
      env: project.env,
    });
  }
});
