// What other tools' status words mean here.

import { append } from '../../model/records.ts';
import type { TaskFields } from '../../model/task.ts';
import { plural } from '../../text/numbers.ts';
import type { SourceTask } from '../source.ts';
import type { Warning } from '../warnings.ts';
import { firstKnownTime } from './records.ts';

/** `backlog` is work that nobody has chosen yet, and `waiting` is work that can't go on. */
export type Standing = 'backlog' | 'todo' | 'doing' | 'review' | 'done' | 'dropped' | 'waiting';

const WORDS: Record<Standing, string> = {
  backlog: 'backlog idea ideas inbox triage proposed',
  todo: 'todo open new ready pending planned next upnext notstarted selected readyfordev 未着手 待办',
  doing: 'doing inprogress started active wip ongoing indevelopment hooked 進行中 进行中',
  review: 'review inreview codereview needsreview readyforreview underreview testing intesting qa inqa',
  done: 'done complete completed closed finished resolved fixed implemented shipped released merged deployed 完了 完成 已完成',
  dropped: `cancelled canceled wontdo wontfix willnotdo notplanned dropped rejected abandoned obsolete duplicate
    superseded invalid declined discarded skipped archived`,
  waiting:
    'draft blocked parked deferred postponed paused hold onhold waiting stalled icebox someday later pinned 保留',
};

const MEANINGS = new Map(
  (Object.keys(WORDS) as Standing[]).flatMap((standing) =>
    WORDS[standing].split(/\s+/).map((word) => [word, standing] as const),
  ),
);

/** Only its letters and digits, so that `Won't Do`, `wont_do` and `✅ Done` can be looked up. */
export function statusKey(status: string): string {
  return (
    status
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, '') || status
  );
}

export function standingOfWord(status: string): Standing | undefined {
  return MEANINGS.get(statusKey(status));
}

export function standingOf(status: string): Standing | undefined {
  return standingOfWord(status) ?? (/^(waiting|awaiting|blocked)/.test(statusKey(status)) ? 'waiting' : undefined);
}

/** The keys that give a task this standing. One that is not known makes a draft, so that no agent is offered it. */
export function standingFields(standing: Standing | undefined, changedAt: string | null = null): Partial<TaskFields> {
  switch (standing) {
    case 'todo':
    case 'doing':
      return { taskStatus: standing };
    case 'review':
      return { taskStatus: 'doing', review: true, submittedAt: firstKnownTime(changedAt) };
    case 'done':
      return { taskStatus: 'done', taskStatusChangedAt: changedAt };
    case 'dropped':
      return { archivedAt: firstKnownTime(changedAt) };
    default:
      return { isDraft: true };
  }
}

/** One warning for each status that was not understood, however many tasks have it. */
export function unknownStatusWarnings(tasks: SourceTask[]): Warning[] {
  const byStatus = new Map<string, SourceTask[]>();
  for (const task of tasks) if (task.unknownStatus) append(byStatus, statusKey(task.unknownStatus), task);
  return [...byStatus.values()].map((group) => ({
    kind: 'status',
    text: `The status "${group[0]?.unknownStatus}" is not understood, so its ${plural(group.length, 'task')} came in as drafts.`,
  }));
}
