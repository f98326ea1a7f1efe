// A task's conversation, from one try to the next.
import { editsSince, newsSince } from '../../agents/prompt/work.ts';
import type { Assignment } from '../../clients/driver.ts';
import { commentMarks, marksOfText } from '../../model/summary.ts';
import type { Task } from '../../model/task.ts';
import { addUsage } from '../../model/team/usage.ts';
import { readCurrentText } from '../../operations/briefing/current-text.ts';
import type { HeldWork } from '../../operations/workspace/held-work.ts';
import type { Job } from './job.ts';

export type Memory = {
  /** Undefined unless this client has the task's conversation. */
  resume: Assignment['resume'];
  /** Saves the conversation as soon as it has an ID, for a person who takes over or a runner that follows a killed one. */
  begin: (id: string) => void;
  save: () => void;
};

export async function memoryOf(job: Job, work: HeldWork, claimed: Task): Promise<Memory> {
  // The setup may have taken minutes, and comments from then belong in the briefing.
  const task = (await work.readTask().catch(() => undefined)) ?? claimed;
  job.toldComments = new Set(commentMarks(task));
  const client = job.client?.name;
  const earlier = work.record.conversation?.client === client ? work.record.conversation : undefined;
  const current = readCurrentText(job.session.root, task);
  job.toldText = job.heardText = current ? marksOfText(current) : earlier?.heardText;
  const edits = current ? editsSince(earlier?.heardText, current) : '';
  let id: string | undefined;
  const save = (): void => {
    if (!id || !client) return;
    const used = addUsage(id === earlier?.id ? [earlier.used, job.row.usage] : [job.row.usage]);
    const { heardComments, heardText } = job;
    work.note({
      conversation: {
        client,
        model: job.client?.model,
        id,
        used,
        historyLength: task.history.length,
        heardComments,
        heardText,
      },
    });
  };
  return {
    resume: earlier && {
      conversationId: earlier.id,
      news: newsSince(task, work.record, edits),
      usedBefore: earlier.used,
    },
    begin(given) {
      id = given;
      save();
    },
    save,
  };
}
