// The one rule for which agboard commands an agent may run without asking.
import { LIMITS } from '../../model/limits.ts';
import { plainWords } from './shell-words.ts';

/**
 * What an agent needs to work a task. None of them settles a request, or runs a command of the agent's choosing:
 * `check` and `ac check` run only checks that the person has typed or approved.
 */
export const AGENT_COMMANDS = [
  'show',
  'ls',
  'search',
  'progress',
  'epic show',
  'epic ls',
  'diff',
  'logs',
  'agents',
  'digest',
  'stats',
  'path',
  'doctor',
  'claim',
  'release',
  'wait',
  'add',
  'mv',
  'check',
  'state',
  'history add',
  'ac add',
  'ac check',
  'attachment add',
  'attachment ls',
];

/** The first two lead to another board, and the last puts a command on this one. */
const WIDENING_FLAG = /^--(board|project|check)(=|$)/;

/** Another task's checks may be unconfined, and would run the agent's code. */
const RUNS_CHECKS = ['check', 'ac check'];

function asksForHelp(args: string[]): boolean {
  const topic = args[0] === 'help' ? args.slice(1) : /^--(help|version)$/.test(args.at(-1) ?? '') && args.slice(0, -1);
  return (
    topic !== false &&
    topic.length <= (args.at(-1) === '--version' ? 0 : 2) &&
    topic.every((word) => /^[a-z][a-z-]*$/.test(word))
  );
}

/** Whether a shell command is one of those, or asks for help, and nothing more. */
export function isBoardCommand(command: string, taskId: number): boolean {
  if (command.length > LIMITS.fileBytes) return false;
  const [program, ...args] = plainWords(command.trim().replace(/(?<=[^\\] )2>&1$/, '')) ?? [];
  if (program !== 'agboard') return false;
  if (asksForHelp(args)) return true;
  const name = AGENT_COMMANDS.find((each) => each.split(' ').every((word, place) => args[place] === word));
  if (!name || args.some((arg) => WIDENING_FLAG.test(arg))) return false;
  const task = args[name.split(' ').length] ?? '';
  return !RUNS_CHECKS.includes(name) || [String(taskId), '$AGBOARD_TASK'].includes(task.replace(/["{}]/g, ''));
}
