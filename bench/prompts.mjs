// The size of what a team's worker is told. Its tasks have no text and no plan, and each agent says too much.
import fs from 'node:fs';
import path from 'node:path';
import { COMMAND, judged, newFolder, printHead, printRow, time } from './measure.mjs';
import { committedBoard } from './repository.mjs';

const CHAIN = 50;
const TARGET_BYTES = 6000;
const STAND_IN = path.join(import.meta.dirname, '../test/clients/stand-ins/main.mjs');
const AGENT = `cat > "$NOTES/prompt-$AGBOARD_TASK"
for file in $(seq 30); do echo $AGBOARD_TASK > "a-file-with-a-long-name-$file.txt"; done
agboard history add $AGBOARD_TASK --reason "$(seq -s ' and ' 1000)"; agboard mv $AGBOARD_TASK done`;

export function benchPrompts() {
  const notes = newFolder();
  for (const [name, words] of Object.entries({ agboard: `'${COMMAND}'`, codex: `'${STAND_IN}' codex` }))
    fs.writeFileSync(path.join(notes, name), `#!/bin/sh\nexec '${process.execPath}' ${words} "$@"\n`, { mode: 0o755 });
  const work = ({ cwd, env }, ...flags) =>
    time(process.execPath, [COMMAND, 'run', '--jobs', 1, '--land', 'auto', '--idle-timeout', 1, ...flags], {
      cwd,
      env: { ...env, NOTES: notes, STAND_IN: notes, PATH: notes + path.delimiter + env.PATH },
    });
  const read = (name) => fs.readFileSync(path.join(notes, name), 'utf8');

  const chain = committedBoard(1);
  for (let id = 2; id <= CHAIN + 1; id++) chain.agboard('add', `Task ${id}`, '--depends-on', id - 1);
  work(chain, '--check', 'true', '--', 'sh', '-c', AGENT);

  const plan = [[{ edit: 'a.txt' }, { shell: 'agboard mv 1 done' }], [{ edit: 'b.txt' }]];
  fs.writeFileSync(path.join(notes, 'plan.json'), JSON.stringify(plan));
  work(committedBoard(1), '--agent', 'codex', '--check', 'seq 10000; test -e b.txt');
  const heard = read('heard.jsonl').trim().split('\n');
  const resumed = heard.flatMap((line) => JSON.parse(line).params?.input ?? []).at(-1).text;

  printHead("A worker's prompt", 'Occasion', 'Bytes (target)');
  for (const [occasion, text] of Object.entries({
    'A first try': read('prompt-1'),
    'The second task of a chain': read('prompt-2'),
    [`The ${CHAIN}th`]: read(`prompt-${CHAIN}`),
    'Resumed after a check that printed 10,000 lines': resumed,
  }))
    printRow(occasion, judged(Buffer.byteLength(text), TARGET_BYTES, 0));
}
