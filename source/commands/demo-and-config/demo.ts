import os from 'node:os';
import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { print } from '../../cli/output.ts';
import { BoardError } from '../../model/errors.ts';
import type { ExampleCopy } from '../../operations/boards/example.ts';

export const command: Command = {
  summary: 'Watch a scripted agent work on an example board',
  details:
    'The board is a temporary copy, removed at the end. Without a terminal, the same story is played once as text.',
  examples: ['agboard demo'],
  output: '{story, task}',
  schema: ({ z, task, text }) => z.object({ story: text, task }),
  run,
};

const BANNER = 'Demo on a throwaway copy. A scripted agent takes task 15 and will ask you.';
const OPENING = 'A scripted agent works on a throwaway copy of the example board.\n';
const CLOSING = 'In a terminal, `agboard demo` shows this on the live board, and you answer.';
const FAREWELL = 'The demo board is removed. To make your own, run `agboard` in a project.';
const STORY_TASK = 15;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const RESEND_MS = 200;

type Signal = (typeof SIGNALS)[number];
type Agent = { stop: () => void; story: Promise<string> };

/** The agent stops when its IPC channel closes. It is detached, so that a Ctrl-C in the user's editor doesn't end it. */
async function startAgent({ folder }: ExampleCopy, flags: string[], onLine?: (line: string) => void): Promise<Agent> {
  const { execaNode } = await import('execa');
  const { examplePath } = await import('../../operations/boards/example.ts');
  const options = { nodeOptions: [], stdin: 'ignore', detached: true, reject: false } as const;
  const agent = execaNode(examplePath('scripted-agent.mjs'), [folder, ...flags], options);
  async function follow(): Promise<string> {
    for await (const line of agent) onLine?.(line);
    const { failed, stdout, stderr } = await agent;
    if (failed) throw new BoardError('board_unavailable', 'The scripted agent failed.', stderr);
    return stdout;
  }
  const story = follow();
  // Nothing awaits the story until the board has closed, and an earlier failure must not crash the process.
  story.catch(() => {});
  return { story, stop: () => void (agent.connected && agent.disconnect()) };
}

/** A signal may come before the board listens for it, so it is sent again. Not SIGINT, which may be meant for an editor. */
function passToBoard(signal: Signal): void {
  if (signal !== 'SIGINT') setTimeout(() => process.emit(signal, signal), RESEND_MS).unref();
}

async function onBoard(copy: ExampleCopy, stopping: AbortSignal): Promise<Reply> {
  const agent = await startAgent(copy, []);
  try {
    const { openBoard } = await import('../../tui/open-board.tsx');
    await openBoard({ root: copy.root, cwd: copy.folder, banner: BANNER, isDemo: true });
  } finally {
    agent.stop();
    await agent.story;
  }
  return stopping.aborted ? {} : { text: () => FAREWELL };
}

async function asText(copy: ExampleCopy, stopping: AbortSignal, isJson: boolean): Promise<Reply> {
  if (!isJson) print(OPENING);
  const agent = await startAgent(copy, ['--unattended'], isJson ? undefined : (line) => print(line));
  stopping.addEventListener('abort', agent.stop);
  const story = await agent.story;
  if (stopping.aborted) return { exitCode: 128 + os.constants.signals[stopping.reason as Signal] };
  const { showTask } = await import('../../operations/reading/show.ts');
  return { json: { story, task: await showTask(copy.root, STORY_TASK) }, text: () => CLOSING };
}

async function run(call: Call): Promise<Reply> {
  const { copyExampleBoard } = await import('../../operations/boards/example.ts');
  const isInteractive = process.stdin.isTTY && process.stdout.isTTY && !call.has('json');
  const stopping = new AbortController();
  const onSignal = (signal: Signal): void => {
    stopping.abort(signal);
    if (isInteractive) passToBoard(signal);
  };
  for (const signal of SIGNALS) process.on(signal, onSignal);
  const copy = copyExampleBoard();
  // At exit, so that it also goes after a crash or a closed pipe.
  process.on('exit', copy.remove);
  return isInteractive ? onBoard(copy, stopping.signal) : asText(copy, stopping.signal, call.has('json'));
}
