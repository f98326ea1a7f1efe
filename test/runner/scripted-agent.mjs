// Stands in for an agent. It logs how it was started, then follows its step of the plan in SCRIPT:
// for each task, one step a start. A step is a list of actions, and a task without one is finished.
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';

const { AGBOARD_TASK: task, AGBOARD_PROMPT_FILE: promptFile, SCRIPT } = process.env;
const { plan, log, command } = JSON.parse(SCRIPT);
const agboard = (...args) => execFileSync(process.execPath, [command, ...args], { stdio: 'ignore' });
const taskFile = `${process.env.AGBOARD_BOARD}/tasks/${task}/TASK.md`;

const earlier = fs.readFileSync(log, 'utf8').split('\n').filter(Boolean).map(JSON.parse);
const step = plan[task]?.[earlier.filter((start) => start.task === task).length] ?? ['finish'];
const startChild = (detached) => spawn('sleep', ['600'], { detached, stdio: 'ignore' }).pid;
const children = step.includes('hang') ? [startChild(false), startChild(true)] : [];
if (step.includes('crash')) children.push(startChild(false));
if (step.includes('resist')) process.on('SIGTERM', () => {});

const start = {
  task,
  promptFile,
  prompt: fs.readFileSync(promptFile, 'utf8'),
  stdin: step.includes('ignore-stdin') ? null : fs.readFileSync(0, 'utf8'),
  args: process.argv.slice(2),
  cwd: process.cwd(),
  name: process.env.AGBOARD_AGENT,
  actor: process.env.AGBOARD_ACTOR,
  processes: [process.pid, ...children],
};
fs.appendFileSync(log, `${JSON.stringify(start)}\n`);
console.log('The agent speaks.');

const choices = [
  { id: 'keep', label: 'Keep them' },
  { id: 'drop', label: 'Drop them' },
];
const actions = {
  finish: () => agboard('mv', task, 'done'),
  ask: () =>
    agboard(
      'state',
      task,
      'pending',
      '--no-wait',
      '--request-json',
      JSON.stringify({ question: 'Old orders?', choices }),
    ),
  'get-answer': () => agboard('answer', task, 'keep', '--actor', 'human'),
  release: () => agboard('release', task),
  'tick-in-file': () =>
    fs.writeFileSync(taskFile, fs.readFileSync(taskFile, 'utf8').replace('"done":false', '"done":true')),
  'break-file': () => fs.writeFileSync(taskFile, '---\ntitle: a: b\n---\n'),
  'get-removed': () => agboard('rm', task, '--yes', '--actor', 'human'),
  crash: () => process.kill(process.pid, 'SIGKILL'),
  fail: () => process.exit(3),
  hang: () => setInterval(() => {}, 1000),
};
for (const action of step) actions[action]?.();
