import os from 'node:os';
import { defineCommand, type Reply } from '../../cli/command.ts';
import { print } from '../../cli/output.ts';
import type { ExampleCopy } from '../../operations/boards/example.ts';
import type { ScriptedTeam } from './demo-team.ts';

export const command = defineCommand({
  summary: 'Take an idea to landed code, with scripted agents',
  details:
    'It needs git, and no account or network. The project is a temporary copy, removed at the end. Without a terminal, the same story is played once as text.',
  examples: ['agboard demo'],
  output: '{story, task}',
  schema: ({ z, task, text }) => z.object({ story: text, task }),
  async run(call) {
    const { copyExample, makeDemoProject } = await import('../../operations/boards/example.ts');
    const { ScriptedTeam } = await import('./demo-team.ts');
    const isInteractive = process.stdin.isTTY && process.stdout.isTTY && !call.flags.json;
    const stopping = new AbortController();
    const onSignal = (signal: Signal): void => {
      stopping.abort(signal);
      if (isInteractive) passToBoard(signal);
    };
    for (const signal of SIGNALS) process.on(signal, onSignal);
    const copy = copyExample();
    const team = new ScriptedTeam(copy, !isInteractive);
    // At exit, so that it also goes after a crash or a closed pipe.
    process.on('exit', () => {
      team.killAtOnce();
      copy.remove();
    });
    try {
      await makeDemoProject(copy);
      const { signal } = stopping;
      return await (isInteractive ? onBoard(copy, team, signal) : asText(copy, team, signal, call.flags.json));
    } finally {
      await team.stop();
    }
  },
});

const OPENING =
  'Scripted agents plan, work and review on a throwaway copy of the example project. Their costs are made up.\n';
const CLOSING = 'In a terminal, `agboard demo` shows this on the live board, and you are the person.';
const FAREWELL =
  'The demo board is removed.\nTo make your own, run `agboard` in a project, and press P to plan a goal.';
/** The planning task, which asks a question. */
const STORY_TASK = 1;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const RESEND_MS = 200;

type Signal = (typeof SIGNALS)[number];

/** A signal may come before the board listens for it, so it is sent again. Not SIGINT, which may be meant for an editor. */
function passToBoard(signal: Signal): void {
  if (signal !== 'SIGINT') setTimeout(() => process.emit(signal, signal), RESEND_MS).unref();
}

async function onBoard(copy: ExampleCopy, team: ScriptedTeam, stopping: AbortSignal): Promise<Reply> {
  const { GOAL: goal } = await import('./demo-team.ts');
  const { openBoard } = await import('../../tui/open-board.tsx');
  await openBoard({ root: copy.root, cwd: copy.folder, demo: { goal, startTeam: () => team.start() } });
  return stopping.aborted ? {} : { text: () => FAREWELL };
}

async function asText(copy: ExampleCopy, team: ScriptedTeam, signal: AbortSignal, isJson: boolean): Promise<Reply> {
  const lines: string[] = [];
  if (!isJson) print(OPENING);
  const { playStory } = await import('./demo-story.ts');
  await playStory({ copy, team, signal, tell: (text) => (isJson ? lines.push(text) : print(text)) });
  if (signal.aborted) return { exitCode: 128 + os.constants.signals[signal.reason as Signal] };
  const { showTask } = await import('../../operations/reading/show.ts');
  return { json: { story: lines.join('\n'), task: await showTask(copy.root, STORY_TASK) }, text: () => CLOSING };
}
