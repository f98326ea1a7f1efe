import { readValue } from '../../cli/call.ts';
import { defineCommand } from '../../cli/command.ts';
import { type Digest, digestSections, EMPTY_DIGEST } from '../../model/team/digest.ts';
import { localTime, parseSince } from '../../model/time.ts';
import { STAGES, WAITING_KINDS } from '../../model/work/stage.ts';
import { VERDICT_RESULTS } from '../../model/work/verdict.ts';
import { safeLine } from '../../text/escape.ts';
import { shorten } from '../../text/length.ts';
import { problemFooter } from '../display/status.ts';
import { columns, paint, sections } from '../display/style.ts';

const TITLE_LENGTH = 50;
const NOTE_LENGTH = 160;

async function digestText(digest: Digest): Promise<string> {
  const groups = digestSections(digest).map(async ({ heading, rows }) => {
    const cells = rows.map(({ id, title, note }) => [
      id === null ? '' : `#${id}`,
      safeLine(shorten(title, TITLE_LENGTH)),
      paint('dim', safeLine(shorten(note, NOTE_LENGTH))),
    ]);
    return `${paint('bold', heading)}\n${await columns(cells, '  ')}`;
  });
  const cost = digest.costUsd === null ? '' : `, at a cost of $${digest.costUsd.toFixed(2)}`;
  return sections(
    `Since ${localTime(digest.since)}${cost}:`,
    groups.length === 0 && EMPTY_DIGEST,
    ...(await Promise.all(groups)),
  );
}

export const command = defineCommand({
  summary: 'Show what can land, what is stuck, what landed, and what it cost',
  details:
    '`finished` tasks are Done without a commit of their own, and `failed` ones are still unfinished. `waiting` holds all that waits now, however old, with work to review in an order in which it can land. `holdups` is what else keeps agents from going on, such as a target that fails its check, and `flaky` has the tasks whose check passed only when run again. `costUsd` is null if no client reported a cost.',
  flags: {
    since: { value: 'WHEN', help: 'A span such as 30m, 8h or 2d, or a day or time; 24h by default' },
  },
  examples: ['agboard digest', 'agboard digest --since 8h'],
  output: '{since, landed, finished, failed, waiting, holdups, flaky, costUsd}',
  schema({ z, taskId, text, time, count, concerns }) {
    const entry = z.object({ id: taskId, title: text, at: z.nullable(time) });
    const work = z.object({
      stage: z.enum(STAGES),
      after: z.array(taskId),
      verdict: z.nullable(z.enum(VERDICT_RESULTS)),
    });
    return z.object({
      since: time,
      landed: z.array(z.extend(entry, { commit: text, into: text })),
      finished: z.array(entry),
      failed: z.array(z.extend(entry, { tries: count, reason: text })),
      waiting: z.array(
        z.extend(entry, {
          kind: z.enum(WAITING_KINDS),
          text: z.nullable(text),
          concerns: z.optional(concerns),
          work: z.optional(work),
        }),
      ),
      holdups: z.array(z.object({ id: z.nullable(taskId), title: text, text })),
      flaky: z.array(taskId),
      costUsd: z.nullable(z.number()),
    });
  },
  async run(call) {
    const since = readValue(call.flags.since ?? '24h', parseSince, 'time', '30m, 8h, 2d, 1w or 2026-03-01');
    const { readBoard } = await import('../../operations/reading/lists.ts');
    const { readDigest } = await import('../../operations/team/digest.ts');
    const board = await readBoard(await call.root());
    const digest = await readDigest(board, since);
    return { json: digest, text: async () => sections(await digestText(digest), problemFooter(board.problems)) };
  },
});
