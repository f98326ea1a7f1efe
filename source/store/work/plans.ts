// What this machine knows about a planning task, beside its file.
import type { Usage } from '../../model/team/work.ts';
import { fileNameOf, readState, saveState, workPath } from './place.ts';

/** `historyLength` is that of the task when the planner last read it. */
export type PlanConversation = { client: string; id: string; used: Usage; historyLength: number };

const fileOf = (root: string, uid: string, kind: string): string =>
  workPath(root, 'plans', `${fileNameOf(uid)}.${kind}.json`);

export const readPlanConversation = (root: string, uid: string): PlanConversation | undefined =>
  readState<PlanConversation | null>(fileOf(root, uid, 'conversation')) ?? undefined;

export const savePlanConversation = (root: string, uid: string, conversation: PlanConversation | null): void =>
  saveState(fileOf(root, uid, 'conversation'), conversation, false);

/** The conditions' commands, as the person last saw them. No agent can write here, as it could to the drafts. */
export const readShownCommands = (root: string, uid: string): string[] => readState(fileOf(root, uid, 'shown')) ?? [];

export const saveShownCommands = (root: string, uid: string, commands: string[]): void =>
  saveState(fileOf(root, uid, 'shown'), commands, false);
