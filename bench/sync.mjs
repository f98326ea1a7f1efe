// A synced board against a bare repository on the same disk, so that the network's own time is left out.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { generateBoard } from './generate.mjs';
import { againstBareNode, COMMAND, ENVIRONMENT, judged, newFolder, printHead, printRow, time } from './measure.mjs';

const TARGET = 15;
const CLONES = 8;
const env = { ...ENVIRONMENT, PATH: process.env.PATH, AGBOARD_SYNC: 'manual' };
const git = (cwd, ...args) => time('git', args, { cwd, env });
const agboard = (cwd, args, input = '') => time(process.execPath, [COMMAND, ...args], { cwd, env, input });

function cloneOf(remote) {
  const folder = newFolder();
  git(folder, 'clone', '-q', remote, '.');
  return folder;
}

function syncedBoard(size) {
  const remote = newFolder();
  git(remote, 'init', '-q', '--bare');
  const folder = cloneOf(remote);
  generateBoard(folder, size);
  const { milliseconds } = agboard(folder, ['sync', 'init']);
  return { remote, folder, milliseconds };
}

async function claimsAtOnce() {
  const { remote } = syncedBoard(1000);
  const clones = Array.from({ length: CLONES }, () => cloneOf(remote));
  for (const cwd of clones) agboard(cwd, ['sync']);
  const start = performance.now();
  const claims = clones.map((cwd, each) =>
    promisify(execFile)(process.execPath, [COMMAND, 'claim', '--json', '--as', `a${each}`], { cwd, env }),
  );
  const offers = (await Promise.all(claims)).map(({ stdout }) => JSON.parse(stdout));
  const agreed = new Set(offers.filter(({ task, provisional }) => task && !provisional).map(({ task }) => task.id));
  if (agreed.size !== CLONES) throw new Error(`Only ${agreed.size} of ${CLONES} clones got a task of their own.`);
  return performance.now() - start;
}

export async function benchSync({ sizes, rounds }) {
  const size = Math.max(...sizes);
  const { remote, folder, milliseconds: moving } = syncedBoard(size);
  const other = cloneOf(remote);
  const joining = agboard(other, ['sync']).milliseconds;
  const plain = newFolder();
  generateBoard(plain, size);
  const change = (cwd, round) =>
    fs.appendFileSync(path.join(cwd, `.git/agboard/tasks/${round + 1}/TASK.md`), 'More.\n');
  const hook = (cwd) =>
    agboard(
      cwd,
      ['hook', '--live', '--agent', 'claude'],
      JSON.stringify({ session_id: 'bench', cwd, hook_event_name: 'PostToolUse' }),
    );

  printHead(`A synced board of ${size} tasks`, 'Measure', '× bare Node (target)', 'ms');
  const row = async (name, target, run) => {
    run(rounds);
    const { ratio, milliseconds } = await againstBareNode(rounds, (round) => run(round).milliseconds);
    printRow(name, judged(ratio, target), milliseconds.toFixed(0));
  };
  await row('`sync`, sending one change', TARGET, (round) => {
    change(folder, round);
    return agboard(folder, ['sync']);
  });
  await row('`sync`, taking in one change', TARGET, (round) => {
    change(folder, round);
    agboard(folder, ['sync']);
    return agboard(other, ['sync']);
  });
  // As by default, a claim starts a sync in the background. That must be over before bare Node is timed.
  await row('`claim`', TARGET, (round) => {
    const args = [COMMAND, 'claim', '--json', '--as', `agent-${round}`];
    const claiming = time(process.execPath, args, { cwd: folder, env: { ...env, AGBOARD_SYNC: '' } });
    time('sleep', [2], { env });
    return claiming;
  });
  await row('`claim` with `AGBOARD_SYNC=manual`', undefined, (round) =>
    agboard(folder, ['claim', '--json', '--as', `manual-${round}`]),
  );
  await row('`add`', undefined, () => agboard(folder, ['add', 'New']));
  for (const [place, cwd] of [
    ['synced', folder],
    ['in the working tree', plain],
  ]) {
    await row(`\`ls --ready\`, ${place}`, undefined, () => agboard(cwd, ['ls', '--ready', '--json']));
    await row(`The silent hook, ${place}`, undefined, () => hook(cwd));
  }
  printRow('`sync init`', '', moving.toFixed(0));
  printRow('Joining', '', joining.toFixed(0));
  printRow(`${CLONES} clones claim at once, 1000 tasks, until the last has one`, '', (await claimsAtOnce()).toFixed(0));
}
