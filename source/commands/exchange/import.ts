import { defineCommand } from '../../cli/command.ts';
import { fileArgument } from '../../cli/long-text.ts';
import { formatSpan } from '../../model/time.ts';
import { IMPORT_FORMATS } from '../../operations/exchange/formats.ts';
import { existingBoard } from '../shared-flags.ts';

export const command = defineCommand({
  args: '[PATH]',
  summary: "Bring in a plan, another tool's board, or GitHub issues",
  details:
    "PATH is a Markdown plan or checklist (or - for stdin), an OpenSpec, spec-kit, Kiro or task-master plan, or a Backlog.md, beads or Agent Board board. With --from github it is OWNER/REPO, by default the remote's. It creates a board here if there is none, and never changes the source. Run again, it adds only what is new.",
  flags: {
    from: { value: 'FORMAT', choices: IMPORT_FORMATS, help: 'The format, if PATH does not tell it' },
    label: { value: 'LABEL', isRepeatable: true, help: 'With --from github, only the issues that have this label' },
    draft: { help: 'Bring open tasks in as drafts, which no agent takes' },
    'dry-run': { help: 'Show the tasks that would be made, and write nothing' },
    yes: { help: "Don't ask before importing into the board of a folder above" },
  },
  examples: [
    'agboard import backlog',
    'agboard import .beads/issues.jsonl --dry-run',
    'agboard import TODO.md --draft',
  ],
  output: '{imported, skipped, warnings}, and with --dry-run also tasks',
  schema: ({ z, texts, count, previewedTask }) =>
    z.object({ imported: count, skipped: count, warnings: texts, tasks: z.optional(z.array(previewedTask)) }),
  async run(call) {
    if (call.args[0] && call.args[0] !== '-') fileArgument(call.args[0]);
    const { importTasks, isBoardAbove } = await import('../../operations/exchange/import.ts');
    const root = await existingBoard(call);
    const isNamed = call.has('board') || call.has('project') || Boolean(process.env.AGBOARD_BOARD);
    const above = root && !isNamed && (await isBoardAbove(call.cwd, root)) ? root : undefined;
    const isAsked = above && process.stdin.isTTY && call.args[0] !== '-' && !call.flags.yes;
    const result = await importTasks({
      root,
      newBoard: { folder: call.newBoardFolder, isExact: call.has('board') },
      cwd: call.cwd,
      path: call.args[0],
      stdin: process.stdin,
      from: call.flags.from,
      labels: call.flags.label,
      onRateLimit: (seconds) =>
        (process.stderr.isTTY || !call.flags.json) &&
        process.stderr.write(`GitHub's rate limit is used up. Waiting ${formatSpan(seconds * 1000)}.\n`),
      asDrafts: call.flags.draft,
      isDryRun: call.flags['dry-run'],
      onProgress: showProgress,
      ...(isAsked && { beforeWriting: () => confirmBoardAbove(above) }),
    }).finally(() => process.stderr.isTTY && process.stderr.write(CLEAR_LINE));
    const { imported, skipped, tasks } = result;
    // Text always names the board. JSON does so only where it may come as a surprise.
    const notes = above ? [`This folder has no board, so the one in ${above} is used.`] : [];
    return {
      json: { imported, skipped, warnings: [...notes, ...result.warnings.map(({ text }) => text)], tasks },
      text: async () => (await import('./import-text.ts')).importText(result),
    };
  },
});

const CLEAR_LINE = '\r\u001b[K';

function showProgress(done: number, total: number): void {
  if (process.stderr.isTTY && (done === 1 || done % 20 === 0)) {
    process.stderr.write(`${CLEAR_LINE}Importing ${done} of ${total}`);
  }
}

async function confirmBoardAbove(root: string): Promise<void> {
  const { confirm } = await import('../../cli/confirm.ts');
  await confirm(
    `This folder has no board. Import into the one in ${root}?`,
    'Nothing was imported. `agboard init` creates a board here.',
  );
}
