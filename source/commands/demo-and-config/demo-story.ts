// The demo without a terminal: the person is scripted too, and gives the commands that the board's keys stand for.
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { BoardError } from '../../model/errors.ts';
import type { Digest } from '../../model/team/digest.ts';
import { formatTime } from '../../model/time.ts';
import type { ExampleCopy } from '../../operations/boards/example.ts';
import { readBoard } from '../../operations/reading/lists.ts';
import { readDigest } from '../../operations/team/digest.ts';
import { ownCommand } from '../../operations/team/launch.ts';
import { GOAL, type ScriptedTeam } from './demo-team.ts';

const POLL_MS = 100;

type Stage = { copy: ExampleCopy; team: ScriptedTeam; signal: AbortSignal; tell: (text: string) => void };

const quoted = (word: string): string => (word.includes(' ') ? `"${word}"` : word);

function commandsFor({ id, kind, text, work, concerns: [concern] = [] }: Digest['waiting'][number]): string[][] {
  const task = String(id);
  if (kind === 'permission') return [['allow', task]];
  if (kind === 'question') return [['answer', task, 'best']];
  if (kind === 'blocked') throw new BoardError('land_blocked', `Task ${id} of the demo can't land.`, text ?? '');
  if (!work)
    return [
      ['show', task],
      ['mv', task, 'done'],
    ];
  if (!concern)
    return [
      ['diff', task, '--stat'],
      ['land', task],
    ];
  const comment = `${concern.path}:${concern.line}:This test is right. Mend the code.`;
  return [
    ['diff', task],
    ['send-back', task, '--comment', comment],
  ];
}

export async function playStory({ copy, team, signal, tell }: Stage): Promise<void> {
  const since = formatTime();
  const [file, ...leading] = ownCommand(copy.root);
  let toldLength = 0;
  const tellRunner = (): void => {
    const news = team.output.slice(toldLength, team.output.lastIndexOf('\n') + 1);
    toldLength += news.length;
    for (const [line] of news.matchAll(/(?<=^agboard: )Task .*/gm)) tell(`runner  ${line}`);
  };
  const asPerson = async (args: string[], unshown: string[] = []): Promise<void> => {
    tellRunner();
    tell(`\nperson  $ agboard ${args.map(quoted).join(' ')}`);
    const options = { cwd: copy.folder, stdin: 'ignore', reject: false } as const;
    const { stdout, stderr, failed } = await execa(file, [...leading, ...args, '--actor=human', ...unshown], options);
    if (failed && !signal.aborted) throw new BoardError('board_unavailable', 'A step of the demo failed.', stderr);
    tell(`${stdout.replace(/^(?=.)/gm, '        ')}\n`);
  };

  await asPerson(['plan', GOAL], ['--acp', '--', ...team.agentCommand]);
  if (!signal.aborted) await team.start();
  while (!signal.aborted) {
    const board = await readBoard(copy.root);
    if (board.open.size === 0) return asPerson(['digest']);
    team.requireAlive();
    tellRunner();
    const [next] = (await readDigest(board, since)).waiting;
    for (const args of next ? commandsFor(next) : []) await asPerson(args);
    await sleep(POLL_MS);
  }
}
