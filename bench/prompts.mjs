// The size of what a team's worker and its reviewer are told. Its tasks have no text and no plan, and each agent says too much.
import fs from 'node:fs';
import path from 'node:path';
import { COMMAND, judged, newFolder, printHead, printRow, time } from './measure.mjs';
import { committedBoard } from './repository.mjs';

const CHAIN = 50;
const TARGET_BYTES = 6000;
const STAND_IN = path.join(import.meta.dirname, '../test/clients/stand-ins/main.mjs');
const FINDING = {
  severity: 'blocking',
  path: 'a-file-with-a-long-name-1.txt',
  line: 1,
  text: 'It is wrong. '.repeat(30),
};
const opinion = (findings) => `echo '${JSON.stringify({ summary: 'Read.', conditions: [], findings })}'`;

// The first task fails its check once. So does the last, which then also fails its first review.
const CHECK = 'seq 10000; ! test -e early';
const AGENT = `name="$NOTES/$AGBOARD_ROLE-$AGBOARD_TASK"; echo >> "$name"; turn=$AGBOARD_TASK-$(grep -c '' "$name")
cat > "$NOTES/$AGBOARD_ROLE-$turn"
case $AGBOARD_ROLE-$turn in
  review-${CHAIN}-1) ${opinion([FINDING, FINDING, FINDING])}; exit;;
  review-*) ${opinion([])}; exit;;
  work-1-1 | work-${CHAIN}-1) touch early;;
  *) rm -f early;;
esac
for file in $(seq 30); do echo $turn > "a-file-with-a-long-name-$file.txt"; done
agboard history add $AGBOARD_TASK --reason "$(seq -s ' and ' 1000)"
agboard mv $AGBOARD_TASK done || agboard ac check $AGBOARD_TASK AC-1`;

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
  work(chain, '--check', CHECK, '--reviewer', 'same', '--', 'sh', '-c', AGENT);

  const plan = [[{ edit: 'a.txt' }, { shell: 'agboard mv 1 done' }], [{ edit: 'b.txt' }]];
  fs.writeFileSync(path.join(notes, 'plan.json'), JSON.stringify(plan));
  work(committedBoard(1), '--agent', 'codex', '--check', 'seq 10000; ! test -e a.txt || test -e b.txt');
  const heard = read('heard.jsonl').trim().split('\n');
  const resumed = heard
    .flatMap((line) => JSON.parse(line).params?.input ?? [])
    .find(({ text }) => text.startsWith('Go on')).text;

  const review = (turn) => read(`review-${turn}`).replace(/^```\ndiff [\s\S]*?^```$/gm, '');

  printHead("A prompt, without the task's text, its plan and its diff", 'Occasion', 'Bytes (target)');
  for (const [occasion, text] of Object.entries({
    'A first try': read('work-1-1'),
    'A second try in a new conversation, after a check that printed 10,000 lines': read('work-1-2'),
    'A conversation resumed after such a check': resumed,
    'The second task of a chain': read('work-2-1'),
    [`The ${CHAIN}th`]: read(`work-${CHAIN}-1`),
    [`The ${CHAIN}th in a new conversation, after such a check`]: read(`work-${CHAIN}-2`),
    [`The ${CHAIN}th in a new conversation, after three findings`]: read(`work-${CHAIN}-3`),
    'A first review': review('1-1'),
    [`The review of the ${CHAIN}th task`]: review(`${CHAIN}-1`),
    'The review of its fix': review(`${CHAIN}-2`),
  }))
    printRow(occasion, judged(Buffer.byteLength(text), TARGET_BYTES, 0));
}
