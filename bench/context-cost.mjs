// What each form of the hook adds to a conversation: 200 open tasks, and 100 tool calls of which 10 change the board.
// Run from the repository's root, after `npm run build`.
import { generateBoard } from './generate.mjs';
import { COMMAND, newFolder, printHead, printRow, time } from './measure.mjs';

const CALLS = 100;
const TARGET_BYTES = 5000;
const QUESTION = JSON.stringify({
  question: 'Keep the orders from before 2024?',
  choices: [
    { id: 'keep', label: 'Keep and migrate them' },
    { id: 'drop', label: 'Drop them' },
  ],
});
const CHANGES = [
  ['claim', 5],
  ['history', 'add', 5, '--reason', 'Use the v2 endpoint, not the old one.', '--actor', 'human'],
  ['ac', 'check', 5, 1],
  ['state', 5, 'pending', '--no-wait', '--request-json', QUESTION],
  ['answer', 5, 'keep', '--text', 'Only the paid ones.', '--actor', 'human'],
  ['claim', 5],
  ['add', 'Migrate the paid orders', '--epic', 'EPIC-2', '--ac', 'They can be opened'],
  ['ac', 'check', 5, 2, 3],
  ['edit', 10, '--title', 'Retry a failed webhook', '--actor', 'human'],
  ['claim', 10],
];

// A fifth of the generated tasks are open.
const cwd = generateBoard(newFolder(), 1000);
const agboard = (args, input = '') => String(time(process.execPath, [COMMAND, ...args], { cwd, input }).stdout);
const forms = [
  { name: 'hook', flags: [], sizes: [] },
  { name: 'hook --live', flags: ['--live'], sizes: [] },
];

function fire(name) {
  const event = JSON.stringify({ session_id: 'bench', cwd, hook_event_name: name });
  for (const { flags, sizes } of forms) {
    const reply = agboard(['hook', '--agent', 'claude', ...flags], event);
    const context = reply && JSON.parse(reply).hookSpecificOutput.additionalContext;
    if (context.startsWith('AGBOARD_ERROR')) throw new Error(context);
    if (context) sizes.push(Buffer.byteLength(context));
  }
}

fire('SessionStart');
for (let call = 1; call <= CALLS; call++) {
  const change = CHANGES[(call * CHANGES.length) / CALLS - 1];
  if (change) agboard(change);
  fire('PostToolUse');
}

const sum = (sizes) => sizes.reduce((total, size) => total + size, 0);
printHead('Bytes added to a conversation', 'Form', 'Messages', 'At the start', `After ${CALLS} calls`, 'In all');
for (const { name, sizes } of forms)
  printRow(
    `\`${name}\``,
    ...[sizes.length, sizes[0], sum(sizes.slice(1)), sum(sizes)].map((n) => n.toLocaleString('en-US')),
  );
if (sum(forms[1].sizes) > TARGET_BYTES) throw new Error(`The live hook misses its target of ${TARGET_BYTES} bytes.`);
