import type { ClientSetup } from '../client.ts';
import { hooksPart, mcpServerPart } from '../parts/json-parts.ts';

export const setup: ClientSetup = {
  // With these capitalised names, Copilot CLI sends its events in the form that the other clients use.
  hooks: hooksPart('copilot', '.github/hooks/agboard.json', {
    events: ['SessionStart', 'UserPromptSubmit', 'PostToolUse', 'SessionEnd'],
  }),
  mcp: mcpServerPart('.github/mcp.json'),
  skillsFolder: '.agents/skills',
  remainingSteps: () => [
    'Copilot CLI: start a new session, and trust this folder. Until then it skips the hooks silently.',
  ],
};
