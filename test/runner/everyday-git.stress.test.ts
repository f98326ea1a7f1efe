// A team works while a person and the agents use git around it, and the runner is killed. STRESS_SEED picks other moves.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa, execaSync } from 'execa';
import fc from 'fast-check';
import { expect, onTestFailed, test, vi } from 'vitest';
import { NOTHING_LOCAL, stageOf } from '../../source/model/work/stage.ts';
import { diagnose } from '../../source/operations/boards/doctor.ts';
import { rewindOf } from '../../source/operations/recovery/rewound-board.ts';
import { unlandedRecords } from '../../source/operations/workspace/by-uid.ts';
import { readBoard } from '../../source/store/reading/read-board.ts';
import { PERSON, scratchFolder, writeFile } from '../helpers/project.ts';
import { checkoutAt } from '../helpers/repositories.ts';
import { killWithChildren, teamProject, until } from '../helpers/team.ts';

const SEED = Number(process.env.STRESS_SEED ?? 1);
const IDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const DEPENDS_ON = { 4: [1], 6: [4], 7: [2, 3], 9: [6], 10: [7] };
const MOST_MOVES = 30;

// A task's file names the files that it needs. Every third task adds a line to one list, which gives conflicts.
const CHECK = 'for need in $(cat work/task-* 2>/dev/null); do [ -e "work/$need" ] || exit 1; done; sort -cun list';

// Each start makes one edit of its own, and notes it outside the repository once it is made.
const WORK = `T=$AGBOARD_TASK; mkdir -p work
unstash() {
  git stash list --format='%H %gs' | grep " On agboard/$T-" | while read -r entry _; do git stash apply -q "$entry"; done
}
grep -q "left in git's stash" "$NOTES/prompt-$T-$start" && unstash
cp "$NOTES/needs-$T" "work/task-$T"
[ $((T % 3)) = 0 ] && { grep '^[0-9]' list; echo "$T"; } | sort -un > "$NOTES/list-$T" && cp "$NOTES/list-$T" list
echo "$start" > "work/edit-$T-$start" && echo "work/edit-$T-$start" >> "$NOTES/edits"`;
const FINISH = 'for try in 1 2 3 4 5 6 7 8 9 10; do finish && break; sleep 0.5; done';
const COMMIT = 'git add -A && git commit -qm "Work on $T"';
const STASH = 'git add "work/edit-$T-$start" && git stash push -qm aside -- "work/edit-$T-$start"';
const HABITS = [
  'sleep 0.5',
  COMMIT,
  `${COMMIT}; sleep 1; git reset -q --soft main; ${COMMIT}`,
  `${COMMIT} && git reset -q HEAD~1`,
  `${STASH}; sleep 0.3; unstash`,
  STASH,
  'echo missing >> "work/task-$T"',
];

/** Git may refuse any of these moves while a landing is under way, and the person then tries again or lets it be. */
function personIn(team, diary) {
  const files = { kept: [], dropped: [] };
  let draft = '';
  const git = async (...args) => {
    const { failed, stdout, stderr } = await execa('git', args, { cwd: team.top, reject: false });
    diary(`git ${args.join(' ')}${failed ? ` FAILED ${stderr}` : ''}`);
    return failed ? undefined : stdout || 'ok';
  };
  const insist = (step) =>
    vi.waitFor(async () => expect(await step()).toBeTruthy(), { timeout: 30_000, interval: 200 });
  const newFile = () => {
    const file = `mine/${files.kept.length + files.dropped.length}`;
    writeFile(path.join(team.top, file), file);
    return file;
  };
  const commit = async (...flags) => {
    const file = newFile();
    files.kept.push(file);
    return (await git('add', file)) && (await git('commit', '-q', ...flags, '--', file)) && file;
  };
  const editDraft = () => {
    draft += `Line ${draft.length}\n`;
    writeFile(path.join(team.top, 'draft'), draft);
  };
  const commitAll = async () =>
    (await git('add', '.agboard', 'draft', 'mine')) &&
    git('commit', '-qm', 'Save', '--allow-empty', '--', '.agboard', 'draft', 'mine');
  const since = Date.now();
  const recoverIfTold = async () => {
    if (!(await rewindOf(await readBoard(team.root), since))) return;
    const { stdout, stderr } = await team.run(['recover', ...PERSON]);
    diary(`recover: ${stdout}${stderr}`);
  };

  const moves = {
    edit: editDraft,
    commit: () => commit('-m', 'Mine'),
    commitAll,
    amend: () => commit('--amend', '--no-edit'),
    async dropCommit(pause) {
      const file = await commit('-m', 'A mistake');
      const made = file && (await git('log', '-1', '--format=%H', '--', file));
      await sleep(pause);
      // A plain reset would also drop a landing that came in between, which is not agboard's to prevent.
      if (!made || !(await git('update-ref', '-m', 'reset: moving to HEAD~1', 'HEAD', `${made}~1`, made))) return;
      files.dropped.push(files.kept.pop());
      await insist(() => git('rm', '-qf', file));
    },
    async resetHard() {
      await git('add', 'mine');
      const isSaved = await git('commit', '-qm', 'Save', '--allow-empty', '--', 'draft', 'mine');
      if (isSaved) await git('reset', '-q', '--hard');
    },
    async stash(pause) {
      editDraft();
      const name = `mine-${draft.length}`;
      await git('stash', 'push', '-qm', name);
      await sleep(pause);
      // The agents share the stash, so the top entry may be theirs.
      const entry = await git('log', '-g', '--format=%H', `--grep=${name}$`, 'refs/stash');
      if (!entry || entry === 'ok' || (await git('stash', 'apply', '-q', entry))) return;
      await insist(() => git('checkout', entry, '--', 'draft', 'mine'));
    },
    async switchBranch(pause) {
      if (pause % 2) await commitAll();
      if (!(await git('switch', '-q', 'other'))) return;
      await sleep(pause);
      // An agent may have written to the other branch's board. Dropping that is what `recover` is for.
      await insist(async () => (await git('switch', '-q', 'main')) ?? void (await git('checkout', 'HEAD', '.agboard')));
    },
  };
  return { moves, files, recoverIfTold, draft: () => draft };
}

async function stress(flags) {
  const tasks = IDS.map((id) => ({ title: `Task ${id}`, dependsOn: DEPENDS_ON[id] ?? [] }));
  const team = await teamProject(tasks, { files: { list: '0\n', draft: '', 'mine/first': '' } });
  team.git('branch', 'other');
  const start = team.git('rev-parse', 'other');
  const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: SEED, numRuns, unbiased: true });
  const habits = sample(fc.constantFrom(...HABITS), 2 * IDS.length);
  team.everyStep(`${WORK}\n${FINISH}`);
  for (const id of IDS) {
    writeFile(path.join(team.notes, `needs-${id}`), (DEPENDS_ON[id] ?? []).map((each) => `task-${each}\n`).join(''));
    team.steps(id, ...habits.splice(0, 2).map((habit) => `${WORK}\n${habit}\n${FINISH}`));
  }

  const lines = [];
  const diary = (text) => lines.push(`${new Date().toISOString().slice(14, 23)} ${text.trimEnd()}`);
  onTestFailed(() => {
    const taskFiles = team.records().map(({ taskId }) => team.file(`.agboard/tasks/${taskId}/TASK.md`));
    console.log(lines.join('\n'), team.git('status', '--short'), JSON.stringify(team.records()), ...taskFiles);
    if (process.env.STRESS_KEEP) execaSync('cp', ['-a', process.env.TEST_SCRATCH, process.env.STRESS_KEEP]);
  });
  const startRunner = () => {
    const started = team.runner(['--jobs', 3, '--into', 'main', '--check', CHECK, '--tries', 20, ...flags]);
    started.stderr.on('data', (text) => diary(`runner: ${text}`));
    return started;
  };
  let runner = startRunner();
  let landing = null;
  const person = personIn(team, diary);
  const moves = {
    ...person.moves,
    async kill() {
      expect(runner.exitCode, 'The runner has ended by itself').toBe(null);
      killWithChildren(runner.pid);
      diary('killed');
      await runner;
      runner = startRunner();
    },
  };
  const inStages = async (...stages) => {
    const board = await readBoard(team.root);
    const local = { ...NOTHING_LOCAL, records: unlandedRecords(board) };
    return [...board.tasks.values()].flatMap((task) => (stages.includes(stageOf(task, board, local)) ? task.id : []));
  };
  const landReviewed = async () => {
    const ids = await inStages('review', 'blocked');
    if (ids.length > 0) diary(`land ${ids}: ${(await team.run(['land', ...ids, ...PERSON])).stderr}`);
  };
  const review = () => {
    if (flags.includes('--ahead')) landing ??= landReviewed().finally(() => (landing = null));
  };
  const openIds = async () => [...(await readBoard(team.root)).open.keys()];

  const move = fc.record({ name: fc.constantFrom('kill', ...Object.keys(moves)), pause: fc.nat(1500) });
  for (const [index, { name, pause }] of sample(move, MOST_MOVES).entries()) {
    if ((await openIds()).length === 0) break;
    // Waiting for the team keeps the moves spread over the work, however slow the machine is.
    const before = JSON.stringify(team.records());
    const hasKeptUp = async () =>
      JSON.stringify(team.records()) !== before &&
      (await inStages('done', 'review')).length >= (index * IDS.length) / MOST_MOVES - 2;
    const isStill = (await inStages('done', 'review')).length === IDS.length;
    await vi.waitUntil(hasKeptUp, { timeout: isStill ? 500 : 6000, interval: 50 }).catch(review);
    await sleep(pause % 300);
    await moves[name](pause);
    await person.recoverIfTold();
    if (index % 5 === 4) review();
  }
  diary('The person leaves git alone.');
  await vi.waitFor(
    async () => {
      await person.recoverIfTold();
      review();
      expect(await openIds()).toEqual([]);
    },
    { timeout: 120_000, interval: 500 },
  );
  await landing;
  await until(() => team.expectNothingLeft());
  runner.kill('SIGINT');
  await runner;

  const landings = team
    .git('log', '--reverse', '--format=%H %(trailers:key=Agboard-Task,valueonly,separator=%x20)', 'main')
    .split('\n')
    .map((line) => line.split(' '))
    .filter(([, id]) => id);
  expect(landings.map(([, id]) => Number(id)).sort((left, right) => left - right)).toEqual(IDS);
  const clone = checkoutAt(scratchFolder());
  clone.git('clone', '-q', team.top, '.');
  for (const [commit, id] of landings) {
    clone.git('checkout', '-q', commit);
    expect(execaSync('sh', ['-c', CHECK], { cwd: clone.top, reject: false }).exitCode, `task ${id}`).toBe(0);
    expect(team.task(Number(id)).landed).not.toBe(null);
  }
  expect(team.git('for-each-ref', '--format=%(refname:short)', 'refs/heads')).toBe('main\nother');
  expect(team.git('rev-parse', 'other')).toBe(start);

  const onMain = team.git('ls-tree', '-r', '--name-only', 'main').split('\n');
  expect(onMain).toEqual(expect.arrayContaining(team.note('edits').trim().split('\n')));
  expect(team.file('list')).toBe('0\n3\n6\n9\n');
  expect(team.file('draft')).toBe(person.draft());
  expect(person.files.kept.map(team.file)).toEqual(person.files.kept);
  expect(person.files.dropped.filter((file) => fs.existsSync(path.join(team.top, file)))).toEqual([]);
  expect(team.git('status', '--short', '--', 'work', 'list')).toBe('');
  expect((await diagnose(team.root)).filter(({ field }) => field === 'branch')).toEqual([]);
}

test(`each task lands once and no edit is lost, with seed ${SEED}`, { timeout: 400_000 }, () =>
  stress(['--land', 'auto']),
);

test(`the same holds for work ahead of review, with seed ${SEED}`, { timeout: 400_000 }, () => stress(['--ahead']));
