import type { Flag } from './command.ts';

export const GLOBAL_FLAGS: Record<string, Flag> = {
  json: { help: 'Print one JSON document' },
  board: { value: 'DIR', help: 'Use the board in that folder (or AGBOARD_BOARD)' },
  project: { value: 'NAME', help: 'Use that known board' },
  actor: {
    value: 'ACTOR',
    choices: ['human', 'ai'],
    help: 'Who acts (or AGBOARD_ACTOR); by default human on a terminal, else ai',
  },
  as: { value: 'NAME', help: "The agent's name (or AGBOARD_AGENT)" },
  help: { help: 'Show help' },
};
