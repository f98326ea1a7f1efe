// The JSON of each command, as a schema. Apart from the table itself, which must load without zod.
import * as z from 'zod/mini';
import { PREFERENCE_KEYS } from '../../model/preferences.ts';
import { count, project, projectId, taskId, text } from '../../model/schemas/files.ts';
import { stats, statusReport } from '../../model/schemas/reports.ts';
import { answer, epic, errorCode, header, problems, progress, task, taskRow } from '../../model/schemas/views.ts';
import type { Snapshot } from '../../operations/reading/snapshot.ts';
import type { BoardCommit } from '../../operations/versioning/commit.ts';

const oneTask = z.object({ task });
const someTasks = z.object({ tasks: z.array(task) });
const oneEpic = z.object({ epic });
const oneProject = z.object({ project });
const decision = z.object({ task, answer });
const attachments = z.object({ attachments: z.array(z.object({ name: text, path: text, bytes: count })) });
const offer = z.object({
  kind: z.literal('task'),
  projectId,
  cursor: text,
  task,
  taskPath: text,
  documentPath: z.optional(text),
});
const idleTimeout = z.object({ kind: z.literal('idle_timeout'), projectId, idleTimeoutSeconds: count });
const knownProject = z.extend(project, {
  id: z.nullable(projectId),
  folder: text,
  pending: count,
  error: z.optional(errorCode),
});

const snapshot = z.extend(header, {
  epics: z.array(epic),
  tasks: z.array(task),
  nextTaskId: taskId,
  problems,
}) satisfies z.ZodMiniType<Snapshot>;

const texts = z.array(text);
const preferences = z.object({ preferences: z.record(z.enum(PREFERENCE_KEYS), z.boolean()) });

const resolution = z.object({
  operation: text,
  folder: text,
  settled: texts,
  renumbered: z.array(z.object({ from: taskId, to: taskId, title: text })),
  kept: texts,
  unsettled: z.array(z.object({ file: text, reason: text })),
  copies: texts,
  next: text,
});

export const ERROR_OUTPUT = z.object({ error: z.object({ code: errorCode, message: text, reason: text }) });

export const OUTPUTS: Record<string, z.ZodMiniType> = {
  add: oneTask,
  ls: z.object({ tasks: z.array(taskRow), problems }),
  search: z.object({ tasks: z.array(z.extend(taskRow, { match: text })) }),
  show: z.object({ task, taskPath: text }),
  edit: oneTask,
  archive: someTasks,
  restore: someTasks,
  rm: z.object({ removed: taskId }),
  mv: oneTask,
  'send-back': oneTask,
  state: z.union([decision, oneTask]),
  answer: decision,
  'ac add': oneTask,
  'ac check': oneTask,
  'ac uncheck': oneTask,
  'ac rm': oneTask,
  'history add': oneTask,
  'attachment add': attachments,
  'attachment ls': attachments,
  init: z.object({ project, folder: text }),
  'epic add': oneEpic,
  'epic ls': z.object({ epics: z.array(epic) }),
  'epic show': oneEpic,
  'epic edit': oneEpic,
  'epic rm': oneEpic,
  'project ls': z.object({ projects: z.array(knownProject) }),
  'project rename': oneProject,
  'project bind': oneProject,
  doctor: z.object({ problems, board: text }),
  progress,
  claim: z.union([offer, z.object({ kind: z.literal('none') })]),
  release: oneTask,
  wait: z.union([offer, idleTimeout, decision, snapshot]),
  snapshot,
  hook: z.object({ hookSpecificOutput: z.object({ hookEventName: text, additionalContext: text }) }),
  run: z.object({
    agent: text,
    stoppedBy: z.enum(['once', 'idle_timeout', 'signal']),
    tries: z.array(z.object({ taskId, title: text, outcome: text })),
  }),
  prompt: z.object({ prompt: text }),
  setup: z.object({
    folder: text,
    isApplied: z.boolean(),
    files: z.array(z.object({ file: text, action: z.enum(['create', 'update', 'delete', 'unchanged', 'kept']) })),
    steps: texts,
  }),
  import: z.object({ imported: count, skipped: count, warnings: texts }),
  export: z.extend(statusReport, { markdown: text }),
  stats: z.extend(stats, { problems }),
  commit: z.object({
    commit: z.nullable(text),
    message: z.nullable(text),
    changes: texts,
  }) satisfies z.ZodMiniType<BoardCommit>,
  resolve: resolution,
  'merge-driver': z.object({ isClean: z.boolean(), conflict: z.nullable(text) }),
  demo: z.object({ story: text, task }),
  config: preferences,
  'config get': z.object({ key: z.enum(PREFERENCE_KEYS), value: z.boolean() }),
  'config set': preferences,
  'config reset': preferences,
  completion: z.union([
    z.object({ script: text }),
    z.object({ candidates: z.array(z.object({ value: text, help: text })) }),
  ]),
};
