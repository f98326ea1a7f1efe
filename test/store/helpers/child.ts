// A process that uses the store as a command does, for tests that kill it, stop it or break its system calls.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { addNote, createTask } from '../../../source/model/rules/content.ts';
import { followBoard } from '../../../source/operations/waits/follow.ts';
import { acquireLock } from '../../../source/store/writing/lock.ts';
import { transact } from '../../../source/store/writing/transaction.ts';

const [role, root, name, calls] = process.argv.slice(2);
const { writeSync } = fs;
const say = (line) => writeSync(1, `${line}\n`);
const die = () => process.kill(process.pid, 'SIGKILL');

function dieAfterSystemCalls(count) {
  let left = count;
  for (const [key, call] of Object.entries(fs).filter(([each]) =>
    /^(open|write|fsync|rename|mkdir|ch|close|rm).*Sync$/.test(each),
  )) {
    fs[key] = (...args) => (left-- > 0 ? call(...args) : die());
  }
}

const roles = {
  /** Adds notes to task 1 and new tasks in turn, and acknowledges each. */
  async write() {
    const context = { now: '2026-10-17T00:48:47Z' };
    for (let count = 0; ; count++) {
      const text = `${name}.${count}`;
      await transact(root, (transaction) =>
        (count + Number(name)) % 2
          ? transaction.createTask((id) => createTask(id, context, { title: text, body: 'Plan. '.repeat(2000) }))
          : transaction.updateTask(1, (task) => addNote(task, context, text)),
      );
      say(text);
      if (count === 0 && calls) dieAfterSystemCalls(Number(calls));
    }
  },
  /** Holds the lock until it is killed. With a name, it shows progress meanwhile. */
  async hold() {
    const lock = await acquireLock(root);
    say('holding');
    setInterval(() => name && lock.showProgress(), 500);
  },
  /** Takes its turn, and dies with the lock. */
  async queue() {
    say('waiting');
    await acquireLock(root);
    fs.appendFileSync(`${root}/turns`, `${name} in\n`);
    await sleep(60);
    fs.appendFileSync(`${root}/turns`, `${name} out\n`);
    die();
  },
  follow() {
    const onBoard = ({ tasks }) => say([...tasks.values()].map(({ title }) => title).join());
    followBoard(root, { onBoard, onError: ({ code }) => say(code) });
  },
};

void roles[role]();
