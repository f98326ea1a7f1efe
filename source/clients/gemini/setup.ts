import type { ClientSetup } from '../client.ts';
import { hooksPart, mcpServerPart } from '../parts/json-parts.ts';

const SETTINGS = '.gemini/settings.json';

export const setup: ClientSetup = {
  hooks: hooksPart('gemini', SETTINGS, {
    events: ['SessionStart', 'BeforeAgent', 'AfterTool', 'SessionEnd'],
    countsMilliseconds: true,
  }),
  mcp: mcpServerPart(SETTINGS),
  skillsFolder: '.agents/skills',
  instructionsFile: 'GEMINI.md',
  remainingSteps: () => ['Gemini CLI: start a new session in this folder, and trust the folder when asked.'],
};
