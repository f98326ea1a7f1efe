import { defineCommand } from '../../cli/command.ts';
import { FLAKY } from '../../model/rules/tries.ts';
import { closingSummary, type Task } from '../../model/task.ts';
import { type Concern, reasonForConcerns } from '../../model/work/concerns.ts';
import { describeVerdict, SEVERITIES, VERDICT_RESULTS } from '../../model/work/verdict.ts';
import type { ChangedFile, TaskDiff } from '../../operations/workspace/diff.ts';
import { safeLine, safeText } from '../../text/escape.ts';
import { concernLines } from '../display/status.ts';
import { columns, paint, sections } from '../display/style.ts';

function fileRow({ path, from, status, added, removed }: ChangedFile): string[] {
  const counts = added === null ? ['binary', ''] : [paint('green', `+${added}`), paint('red', `-${removed}`)];
  return [status, safeLine(from === undefined ? path : `${from} → ${path}`), ...counts];
}

function paintLine(line: string): string {
  if (/^(diff |--- |\+\+\+ )/.test(line)) return paint('bold', line);
  const style = ({ '+': 'green', '-': 'red', '@': 'cyan' } as const)[line[0] ?? ''];
  return style ? paint(style, line) : line;
}

/** Tabs stay, so that the patch of ordinary code still applies. */
function patchText(patch: string): string {
  const lines = patch.replace(/\n$/, '').split('\t').map(safeText).join('\t').split('\n');
  return lines.map(paintLine).join('\n');
}

async function diffText(
  { files, patch, overlaps, verdict }: TaskDiff,
  concerns: Concern[],
  task: Task,
  above: string,
): Promise<string> {
  const warnings = overlaps.map(({ taskId, paths }) =>
    paint('yellow', `Task ${taskId} also changes ${safeLine(paths.join(', '))}.`),
  );
  const wasFlaky = task.history.findLast(({ kind }) => kind === FLAKY || kind === 'submit')?.kind === FLAKY;
  const reason = concerns.length > 0 && reasonForConcerns(task);
  const said = [reason && `Its reason: ${reason}`, closingSummary(task)?.reason];
  return sections(
    concernLines(concerns).join('\n'),
    // The bar keeps an agent's words from passing for the command's own, or for a patch.
    ...said.map((text) => text && safeText(text).replace(/^/gm, '▎ ')),
    (await columns(files.map(fileRow))) || 'No file is changed.',
    [above, wasFlaky && paint('yellow', 'The check is flaky: it passed only when run again.'), ...warnings]
      .filter(Boolean)
      .join('\n'),
    verdict ? safeText(describeVerdict(verdict)) : '',
    patchText(patch),
  );
}

export const command = defineCommand({
  args: 'ID',
  summary: "Show a task's work against its target, or the commit that landed",
  details:
    'It includes what is not committed yet, and names its concerns and the other unlanded tasks that change the same files.',
  flags: { stat: { help: 'Only the files and their counts' } },
  examples: ['agboard diff 1 --stat'],
  output:
    '{files: [{path, status, added, removed}], patch, overlaps: [{taskId, paths}], concerns: [{kind, path, line, text}], verdict}',
  schema: ({ z, text, texts, count, taskId, concerns }) =>
    z.object({
      files: z.array(
        z.object({
          path: text,
          status: z.enum(['added', 'modified', 'deleted', 'renamed']),
          added: z.nullable(count),
          removed: z.nullable(count),
          from: z.optional(text),
        }),
      ),
      patch: text,
      overlaps: z.array(z.object({ taskId, paths: texts })),
      concerns,
      verdict: z.nullable(
        z.object({
          by: text,
          result: z.enum(VERDICT_RESULTS),
          summary: text,
          conditions: z.array(z.object({ id: text, met: z.boolean(), why: text })),
          findings: z.array(
            z.object({ severity: z.enum(SEVERITIES), path: z.nullable(text), line: z.nullable(count), text }),
          ),
        }),
      ),
    }),
  async run(call) {
    const { concernsInDiff, diffTask } = await import('../../operations/workspace/diff.ts');
    const { root, actor } = await call.session();
    const diff = await diffTask(root, call.taskId, { folder: call.cwd, actor, withPatch: !call.flags.stat });
    const { files, patch, overlaps, verdict } = diff;
    const concerns = await concernsInDiff(root, call.taskId, diff);
    const text = async (): Promise<string> => {
      const { showTask } = await import('../../operations/reading/show.ts');
      const { describeBuiltOn } = await import('./built-on.ts');
      return diffText(diff, concerns, await showTask(root, call.taskId), await describeBuiltOn(root, call.taskId));
    };
    return { json: { files, patch, overlaps, concerns, verdict }, text };
  },
});
