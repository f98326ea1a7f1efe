import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { readBoard } from '../../source/store/reading/read-board.ts';
import { COMMAND, scratchFolder } from '../helpers/project.ts';
import { converge, setRemoteHook, syncedClones } from '../helpers/synced.ts';

const TASKS = 20;

test(`runners in two clones do each of ${TASKS} tasks once, each on top of its dependency`, {
  timeout: 900_000,
}, async () => {
  const clones = await syncedClones();
  const [first] = clones;
  setRemoteHook(first, 'update', 'true');
  for (let id = 4; id <= TASKS; id++) await first.add(`Task ${id}`, { dependsOn: id > 5 ? [id - 5] : [] });
  await converge(clones);

  const starts = path.join(scratchFolder(), 'starts');
  // The clone that has lost one race for a claim may lose them all, so the first agents wait until both have one.
  const agent = `touch "$0-$CLONE"; until [ -e "$0-0" ] && [ -e "$0-1" ]; do sleep 0.1; done
    echo "$AGBOARD_TASK" >> "$0"; [ "$AGBOARD_TASK" -le 5 ] || [ -e "file-$((AGBOARD_TASK - 5))" ] || exit 1
    touch "file-$AGBOARD_TASK"; "$1" "$2" mv "$AGBOARD_TASK" done`;
  const flags = ['--json', '--jobs', 2, '--land', 'auto', '--push', '--check', 'true'];
  const runners = clones.map((clone, index) =>
    clone.run(['run', ...flags, '--', 'sh', '-c', agent, starts, process.execPath, COMMAND], {
      env: { AGBOARD_SYNC: '', CLONE: String(index) },
    }),
  );
  await vi.waitFor(async () => expect((await readBoard(first.root)).open.size).toBe(0), {
    timeout: 800_000,
    interval: 500,
  });
  for (const runner of runners) runner.kill('SIGINT');
  const reports = (await Promise.all(runners)).map(({ stdout }) => JSON.parse(stdout));

  const sorted = (lines) =>
    lines
      .trim()
      .split(/\n+/)
      .map((line) => Number.parseInt(line, 10))
      .sort((left, right) => left - right);
  const ids = Array.from({ length: TASKS }, (_, index) => index + 1);
  expect(sorted(fs.readFileSync(starts, 'utf8'))).toEqual(ids);
  expect(
    sorted(first.git('-C', first.remote, 'log', '--format=%(trailers:key=Agboard-Task,valueonly)', 'main')),
  ).toEqual(ids);
  for (const { tries } of reports) expect(tries.length).toBeGreaterThan(0);
  await converge(clones);
});
