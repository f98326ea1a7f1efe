import path from 'node:path';
import type { ClientSetup } from '../client.ts';
import { AGENT_COMMANDS } from '../grants/board-commands.ts';
import { HOOK_EVENTS, hooksPart, mcpServerPart } from '../parts/json-parts.ts';
import { claudeReadsInstead } from './launcher.ts';

const BOARD_RULES = AGENT_COMMANDS.map((command) => `Bash(agboard ${command} *)`).join(', ');

export const setup: ClientSetup = {
  // A tool call that fails fires PostToolUseFailure in place of PostToolUse.
  hooks: hooksPart('claude', '.claude/settings.json', { events: [...HOOK_EVENTS, 'PostToolUseFailure'] }),
  mcp: mcpServerPart('.mcp.json'),
  skillsFolder: '.claude/skills',
  remainingSteps({ folder, withMcp }) {
    const rival = claudeReadsInstead(folder);
    return [
      'Claude Code: start a new session, in this folder. Started in a subfolder, it gets no hook.',
      `Claude Code: to spare prompts, allow these in /permissions, and no wider rule for agboard: ${BOARD_RULES}.`,
      withMcp && 'Claude Code: approve the agboard server when asked, or in /mcp.',
      rival !== undefined &&
        `Claude Code reads ${path.relative(folder, rival)} instead of AGENTS.md. Put the line @AGENTS.md in this project's CLAUDE.md.`,
    ];
  },
};
