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
import { SCRIPTED_TASKS, type ScriptedTeam } from './demo-team.ts';

const POLL_MS = 100;
const FLAWED_TASK = 27;

type Stage = { copy: ExampleCopy; team: ScriptedTeam; signal: AbortSignal; tell: (text: string) => void };

const quoted = (word: string): string => (word.includes(' ') ? `"${word}"` : word);

function commandsFor({ id, kind, text }: Digest['waiting'][number], wasSentBack: boolean): string[][] {
  const task = String(id);
  if (kind === 'permission') return [['allow', task]];
  if (kind === 'question') return [['answer', task, 'best']];
  if (kind === 'blocked') throw new BoardError('land_blocked', `Task ${id} of the demo can't land.`, text ?? '');
  if (id !== FLAWED_TASK || wasSentBack) return [['land', task]];
  return [
    ['diff', task],
    ['send-back', task, '--comment', 'src/cart.js:10:Take this out, and add a test.'],
  ];
}

export async function playStory({ copy, team, signal, tell }: Stage): Promise<void> {
  const since = formatTime();
  const [file, ...leading] = ownCommand(copy.root);
  let toldLength = 0;
  const tellRunner = (): void => {
    const news = team.output.slice(toldLength, team.output.lastIndexOf('\n') + 1);
    toldLength += news.length;
    for (const line of news.split('\n')) if (line.startsWith('Task')) tell(`runner  ${line}`);
  };
  const asPerson = async (args: string[]): Promise<void> => {
    tellRunner();
    tell(`\nperson  $ agboard ${args.map(quoted).join(' ')}`);
    const options = { cwd: copy.folder, stdin: 'ignore', reject: false } as const;
    const { stdout, stderr, failed } = await execa(file, [...leading, ...args, '--actor=human'], options);
    if (failed && !signal.aborted) throw new BoardError('board_unavailable', 'A step of the demo failed.', stderr);
    tell(`${stdout.replace(/^(?=.)/gm, '        ')}\n`);
  };

  let wasSentBack = false;
  while (!signal.aborted) {
    const { landed, waiting } = await readDigest(await readBoard(copy.root), since);
    if (landed.length === SCRIPTED_TASKS.length) return asPerson(['digest']);
    team.requireAlive();
    tellRunner();
    const [next] = waiting;
    if (next?.kind === 'question') tell(`agent   Asks: ${next.text}`);
    for (const args of next ? commandsFor(next, wasSentBack) : []) {
      await asPerson(args);
      wasSentBack ||= args[0] === 'send-back';
    }
    await sleep(POLL_MS);
  }
}
