// Rewritten tasks and plans, for the agent that works to them.
import type { TextMarks } from '../../../model/summary.ts';
import type { StoredBoard } from '../../../operations/reading/lists.ts';
import { isLongerThan, shorten } from '../../../text/length.ts';
import type { Knowledge } from './knowledge.ts';

type Edit = { id: number; part: keyof TextMarks; text: string; isCut?: true };

const TEXT_LENGTH = 2000;
const TASKS_READ = 20;

/** A conversation that holds no task under its own name may be working on any. */
export async function newEdits(board: StoredBoard, before: Knowledge, now: Knowledge, agent: string): Promise<Edit[]> {
  const own = now.doing.filter((id) => board.taskOf(id)?.claimedBy === agent);
  // The runner that steers an agent tells it these itself.
  const watched = process.env.AGBOARD_STEERED ? [] : own.length > 0 ? own : now.doing;
  const edited = watched.flatMap((id) =>
    (['task', 'plan'] as const).flatMap((part) =>
      before.texts[id] && before.texts[id][part] !== now.texts[id]?.[part] ? { id, part } : [],
    ),
  );
  const edits: Edit[] = [];
  for (const { id, part } of edited.slice(0, TASKS_READ)) {
    const { showTask } = await import('../../../operations/reading/show.ts');
    const { readCurrentText } = await import('../../../operations/briefing/current-text.ts');
    const task = await showTask(board.root, id).catch(() => undefined);
    const text = task && readCurrentText(board.root, task)?.[part];
    if (text === undefined || (part === 'plan' && edits.some((edit) => edit.text === shorten(text, TEXT_LENGTH))))
      continue;
    edits.push({ id, part, text: shorten(text, TEXT_LENGTH), ...(isLongerThan(text, TEXT_LENGTH) && { isCut: true }) });
  }
  return edits;
}
