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

/** Whether a shell command is one of those and nothing more. */
export function isBoardCommand(command: string): boolean {
  if (command.length > LIMITS.fileBytes) return false;
  const [program, ...args] = plainWords(command.trim().replace(/(?<=[^\\] )2>&1$/, '')) ?? [];
  return (
    program === 'agboard' &&
    AGENT_COMMANDS.some((name) => name.split(' ').every((word, place) => args[place] === word)) &&
    !args.some((arg) => WIDENING_FLAG.test(arg))
  );
}
