// The words that an agent works to. Their checksums tell whether it has heard the latest.
import { crc32 } from 'node:zlib';
import type { Task } from './task.ts';

export type TextMarks = { task: number; plan: number };
export type CurrentText = { task: string; plan: string };

/** Ticks are no part of it, nor the conditions that come with a message of their own, as a send-back's does. */
export function wordingOf({ title, body, acceptance }: Pick<Task, 'title' | 'body' | 'acceptance'>): string {
  const conditions = acceptance.flatMap(({ id, text, topic }) => (topic ? [] : `- ${id}: ${text}`));
  return [`# ${title}`, conditions.join('\n'), body.trim()].filter(Boolean).join('\n\n');
}

export const textMark = (text: string): number => crc32(text.trim());

export const marksOfText = ({ task, plan }: CurrentText): TextMarks => ({ task: textMark(task), plan: textMark(plan) });
