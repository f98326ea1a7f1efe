import { append } from '../../model/records.ts';
import type { PreviewedTask } from '../../model/schemas/results.ts';
import { type ImportResult, WARNING_KINDS, type Warning } from '../../operations/exchange/import.ts';
import { safeLine } from '../../text/escape.ts';
import { plural, withCommas } from '../../text/numbers.ts';
import { paint, sections } from '../display/style.ts';

const EXAMPLES = 2;

const warningLine = (text: string): string => `${paint('yellow', 'warning')}: ${safeLine(text)}`;

/** A real board gives dozens, which would push the result off a terminal's screen. */
function groupedWarnings(warnings: Warning[]): string {
  const byKind = new Map<Warning['kind'], string[]>();
  for (const { kind, text } of warnings) append(byKind, kind, text);
  const lines = [...byKind].flatMap(([kind, texts]) =>
    texts.length <= EXAMPLES
      ? texts.map(warningLine)
      : [
          warningLine(`${withCommas(texts.length)} ${WARNING_KINDS[kind]}, such as:`),
          ...texts.slice(0, EXAMPLES).map((text) => `  ${safeLine(text)}`),
        ],
  );
  const isCut = [...byKind.values()].some((texts) => texts.length > EXAMPLES);
  return [...lines, ...(isCut ? [paint('dim', '--json or a pipe lists every warning.')] : [])].join('\n');
}

/** As in `1-4, 7`. */
function idRanges(ids: number[]): string {
  const runs: number[][] = [];
  for (const id of ids.toSorted((left, right) => left - right)) {
    const run = runs.at(-1);
    if (run?.at(-1) === id - 1) run.push(id);
    else runs.push([id]);
  }
  return runs.map((run) => (run.length > 2 ? `${run[0]}-${run.at(-1)}` : run.join(', '))).join(', ');
}

function taskLine(task: PreviewedTask, idWidth: number): string {
  const { id, title, acceptance, dependsOn } = task;
  const open = task.isDraft ? 'draft' : task.isReady ? 'ready' : task.taskStatus;
  const state = task.isArchived ? 'archived' : task.taskStatus === 'done' ? 'done' : open;
  const notes = [
    acceptance.total > 0 && `${acceptance.done}/${acceptance.total}`,
    dependsOn.length > 0 && `after ${idRanges(dependsOn)}`,
  ].filter(Boolean);
  const note = notes.length > 0 ? paint('dim', `  (${notes.join(', ')})`) : '';
  return `  ${String(id).padStart(idWidth)}  ${state.padEnd(8)}  ${safeLine(title)}${note}`;
}

function tree(tasks: PreviewedTask[]): string {
  if (tasks.length === 0) return '';
  const idWidth = tasks.reduce((widest, { id }) => Math.max(widest, String(id).length), 0);
  const lines = tasks.flatMap((task, index) => [
    ...(task.epic === tasks[index - 1]?.epic ? [] : [paint('bold', safeLine(task.epic ?? 'No epic'))]),
    taskLine(task, idWidth),
  ]);
  const ready = tasks.filter((task) => task.isReady).map(({ id }) => id);
  return sections(lines.join('\n'), `Could start at once: ${idRanges(ready) || 'none'}.`);
}

export function importText({ imported, skipped, warnings, formatName, root, tasks }: ImportResult): string {
  const counts = `${plural(imported, 'task')} from ${formatName}; ${skipped} skipped, ${plural(warnings.length, 'warning')}.`;
  const next = imported > 0 ? 'Run `agboard` to open the board.' : 'Nothing was new.';
  const summary = tasks ? `Would import ${counts} Nothing was written.` : `Imported ${counts} ${next}`;
  return sections(
    tree(tasks ?? []),
    process.stdout.isTTY ? groupedWarnings(warnings) : warnings.map(({ text }) => warningLine(text)).join('\n'),
    `${summary}\n${root ? `The board is in ${safeLine(root)}.` : 'A board would be created here.'}`,
  );
}
