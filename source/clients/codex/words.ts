// The user's words after `--`. The app server has few of Codex's flags, so only those that can be passed on are taken.
import { parseArgs } from 'node:util';
import { BoardError } from '../../model/errors.ts';

const OPTIONS = {
  model: { type: 'string', short: 'm' },
  sandbox: { type: 'string', short: 's' },
  config: { type: 'string', short: 'c' },
} as const;
const SANDBOXES = ['read-only', 'workspace-write', 'danger-full-access'];

type CodexWords = { model?: string; sandbox?: string; config: string[] };

function refusal(message: string): BoardError {
  const reason = `With --jobs it takes --model NAME, --config KEY=VALUE and --sandbox ${SANDBOXES.join('|')}.`;
  return new BoardError('invalid_argument', message, reason);
}

export function readWords(words: string[]): CodexWords {
  const read: CodexWords = { config: [] };
  for (const token of parseArgs({ args: words, options: OPTIONS, strict: false, tokens: true }).tokens) {
    if (token.kind !== 'option' || !Object.hasOwn(OPTIONS, token.name))
      throw refusal(`Codex can't be given "${words[token.index]}".`);
    const { name, value } = token;
    if (!value || value.startsWith('-')) throw refusal(`Codex's --${name} needs a value.`);
    if (name === 'sandbox' && !SANDBOXES.includes(value)) throw refusal(`Codex has no sandbox "${value}".`);
    if (name === 'model' || name === 'sandbox') read[name] = value;
    else read.config.push(value);
  }
  return read;
}

/** For `--config`. It takes the place of the project's own roots, which don't hold in a linked worktree. */
export const onlyRootSetting = (root: string): string =>
  `sandbox_workspace_write.writable_roots=[${JSON.stringify(root)}]`;
