import type { Snapshot } from '../../operations/reading/show.ts';
import { safeLine } from '../../text/escape.ts';
import { epicLine, problemFooter, taskLine } from './status.ts';
import { paint, sections } from './style.ts';

export function snapshotText({ project, cursor, epics, tasks, problems }: Snapshot): string {
  return sections(
    `${paint('bold', safeLine(project.name))}\nCursor: ${cursor}`,
    epics.map(epicLine).join('\n'),
    tasks.map((task) => taskLine(task)).join('\n'),
    problemFooter(problems),
  );
}
