// The same tasks as an agboard board and as a Backlog.md project: a 2 KB body, 3 conditions, 5 history entries, 80% Done.
import fs from 'node:fs';
import path from 'node:path';

const WORDS = 'order cart coupon invoice refund webhook session address stock price tax export retry cache login'.split(
  ' ',
);
const EPICS = 10;
const START = Date.parse('2026-01-01T00:00:00Z');

const timeOf = (id, step) => `${new Date(START + (id * 5 + step) * 60_000).toISOString().slice(0, 19)}Z`;
const words = (seed, count) =>
  Array.from({ length: count }, (_, at) => WORDS[(seed * 7 + at * at + at) % WORDS.length]).join(' ');

function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

/** With `isChain`, each task depends on the one before. */
function taskOf(id, isChain) {
  const lane = id % 5 !== 0 ? 'done' : id % 50 === 0 ? 'doing' : 'todo';
  const paragraphs = Array.from({ length: 8 }, (_, at) => `${words(id + at, 40).slice(0, 248)}.`);
  return {
    id,
    lane,
    title: `Handle ${words(id, 3)} ${id}`,
    epic: `EPIC-${(Math.floor(id / 5) % EPICS) + 1}`,
    dependsOn: id > 1 && (isChain || id % 3 === 0) ? [id - 1] : [],
    body: `${paragraphs.join('\n\n')}${id % 100 === 0 ? ' Needle.' : ''}`,
    conditions: [1, 2, 3].map((at) => `The ${words(id + at, 6)} works.`),
    notes: [0, 1, 2, 3, 4].map((at) => ({ at: timeOf(id, at), text: `Looked at the ${words(id + at, 6)}.` })),
  };
}

export function taskText(id, { isChain = false, ...changes } = {}) {
  const { title, epic, lane, dependsOn, conditions, notes, body } = { ...taskOf(id, isChain), ...changes };
  return `---
uid: "${id.toString(16).padStart(16, '0')}"
title: ${title}
assignee: ai
epicId: ${epic}
taskStatus: ${lane}
dependsOn: [${dependsOn}]
createdAt: ${timeOf(id, 0)}
taskStatusChangedAt: ${timeOf(id, 4)}
acceptance:
${conditions.map((text, at) => `  - id: AC-${at + 1}\n    text: ${text}\n    done: ${lane === 'done'}\n`).join('')}history:
${notes.map(({ at, text }) => `  - at: ${at}\n    actor: ai\n    by: agent-1\n    reason: ${text}\n`).join('')}---

${body}
`;
}

export function generateBoard(folder, size, options) {
  const root = path.join(folder, '.agboard');
  write(
    path.join(root, 'BOARD.md'),
    `---\nformatVersion: 1\nid: ${'ab'.repeat(16)}\nname: bench\ncreatedAt: ${timeOf(0, 0)}\n---\n`,
  );
  for (let epic = 1; epic <= EPICS; epic++)
    write(path.join(root, `epics/EPIC-${epic}/EPIC.md`), `# Epic ${epic}\n\n${words(epic, 60)}\n`);
  for (let id = 1; id <= size; id++) write(path.join(root, `tasks/${id}/TASK.md`), taskText(id, options));
  return folder;
}

const BACKLOG_CONFIG = `project_name: "bench"
statuses: ["To Do", "In Progress", "Done"]
task_prefix: "task"
remote_operations: false
check_active_branches: false
auto_commit: false
`;
const BACKLOG_STATUS = { todo: 'To Do', doing: 'In Progress', done: 'Done' };

export function generateBacklog(folder, size, { isChain = false } = {}) {
  write(path.join(folder, 'backlog/config.yml'), BACKLOG_CONFIG);
  for (let id = 1; id <= size; id++) {
    const { title, lane, dependsOn, conditions, notes, body } = taskOf(id, isChain);
    const boxes = conditions.map((text, at) => `- [${lane === 'done' ? 'x' : ' '}] #${at + 1} ${text}`);
    const text = `---
id: TASK-${id}
title: ${title}
status: ${BACKLOG_STATUS[lane]}
assignee: []
created_date: '${timeOf(id, 0).slice(0, 16).replace('T', ' ')}'
labels: []
dependencies: [${dependsOn.map((other) => `TASK-${other}`)}]
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
${body}
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
<!-- AC:BEGIN -->
${boxes.join('\n')}
<!-- AC:END -->

## Implementation Notes

<!-- SECTION:NOTES:BEGIN -->
${notes.map((note) => note.text).join('\n')}
<!-- SECTION:NOTES:END -->
`;
    write(path.join(folder, `backlog/tasks/task-${id} - ${title.replaceAll(' ', '-')}.md`), text);
  }
  return folder;
}

/** A spec-kit plan in four phases, each of them half side by side and half in turn. */
export function generatePlan(folder, size) {
  const phase = size / 4;
  const lines = Array.from({ length: size }, (_, at) => {
    const heading = at % phase === 0 ? `\n## Phase ${at / phase + 1}\n\n` : '';
    return `${heading}- [ ] T${at + 1} ${at % phase < phase / 2 ? '[P] ' : ''}${taskOf(at + 1, false).title}`;
  });
  write(path.join(folder, 'specs/001-shop/tasks.md'), `# Tasks: Shop\n${lines.join('\n')}\n`);
  return folder;
}
