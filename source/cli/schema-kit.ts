// What a command's `schema` is built from.

import * as z from 'zod/mini';
import * as files from '../model/schemas/files.ts';
import * as reports from '../model/schemas/reports.ts';
import * as results from '../model/schemas/results.ts';
import * as views from '../model/schemas/views.ts';
import { CONCERN_KINDS } from '../model/work/concerns.ts';
import type { Snapshot } from '../operations/reading/show.ts';

const { count, projectId, taskId, text } = files;
const { answer, epic, header, problems, task } = views;

export const SCHEMA_KIT = {
  // Listed one by one, because handing over all of `z` would bundle all of zod with the commands that write.
  z: {
    array: z.array,
    boolean: z.boolean,
    enum: z.enum,
    extend: z.extend,
    literal: z.literal,
    nullable: z.nullable,
    number: z.number,
    object: z.object,
    optional: z.optional,
    record: z.record,
    union: z.union,
  },
  ...files,
  ...views,
  ...reports,
  ...results,
  decision: z.object({ task, answer }),
  offer: z.object({
    kind: z.literal('task'),
    projectId,
    cursor: text,
    task,
    taskPath: text,
    documentPath: z.optional(text),
    worktree: z.optional(text),
    provisional: z.optional(z.literal(true)),
  }),
  concerns: z.array(z.object({ kind: z.enum(CONCERN_KINDS), path: z.nullable(text), line: z.nullable(count), text })),
  permission: z.object({ id: text, tool: text, text, patterns: z.optional(z.array(text)) }),
  usage: z.object({ inputTokens: z.nullable(count), outputTokens: z.nullable(count), costUsd: z.nullable(z.number()) }),
  snapshot: z.extend(header, {
    epics: z.array(epic),
    tasks: z.array(task),
    nextTaskId: taskId,
    problems,
  }) satisfies z.ZodMiniType<Snapshot>,
};

export type SchemaKit = typeof SCHEMA_KIT;
