// What "always allow" can cover beyond the exact command: its first words, with any arguments.
import type { PermissionRequest } from '../driver.ts';
import { plainWords } from './shell-words.ts';

const MOST_WORDS = 3;
/** A program or a subcommand. With no space or `=` in one, a pattern reads only one way, and sets no variable. */
const NAME = /^[\w./@:+-]+$/;

/** A command that chains or substitutes has no pattern, and nor has one with `details`, such as another folder. */
export function commandRequest(tool: string, command: string, details: unknown[] = []): PermissionRequest {
  const text = [command, ...details].filter(Boolean).join('\n');
  const words = (text === command && plainWords(command.trim().replace(/(?<=[^\\] )2>&1$/, ''))) || [];
  const patterns = words
    .slice(0, MOST_WORDS)
    .map((_, last) => words.slice(0, last + 1))
    .filter((start) => start.every((word) => NAME.test(word)))
    .map((start) => `${start.join(' ')} *`);
  return { tool, text, ...(patterns.length > 0 && { patterns }) };
}
