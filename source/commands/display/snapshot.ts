import type { Snapshot } from '../../operations/reading/snapshot.ts';
import { safeLine } from '../../text/escape.ts';
import { epicLine } from './epics.ts';
import { problemFooter } from './problems.ts';
import { taskLine } from './status.ts';
import { paint, sections } from './style.ts';

export function snapshotText({ project, cursor, epics, tasks, problems }: Snapshot): string {
  return sections(
    `${paint('bold', safeLine(project.name))}\nCursor: ${cursor}`,
    epics.map(epicLine).join('\n'),
    tasks.map((task) => taskLine(task)).join('\n'),
    problemFooter(problems),
  );
}
