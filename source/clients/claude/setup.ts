import path from 'node:path';
import type { ClientSetup } from '../client.ts';
import { HOOK_EVENTS, hooksPart, mcpServerPart } from '../parts/json-parts.ts';
import { claudeReadsInstead } from './instruction-files.ts';

export const setup: ClientSetup = {
  // A tool call that fails fires PostToolUseFailure in place of PostToolUse.
  hooks: hooksPart('claude', '.claude/settings.json', { events: [...HOOK_EVENTS, 'PostToolUseFailure'] }),
  mcp: mcpServerPart('.mcp.json'),
  skillsFolder: '.claude/skills',
  remainingSteps({ folder, withMcp }) {
    const rival = claudeReadsInstead(folder);
    return [
      'Claude Code: start a new session, in this folder. Started in a subfolder, it gets no hook.',
      'Claude Code: to spare prompts, allow Bash(agboard:*) in /permissions.',
      withMcp && 'Claude Code: approve the agboard server when asked, or in /mcp.',
      rival !== undefined &&
        `Claude Code reads ${path.relative(folder, rival)} instead of AGENTS.md. Put the line @AGENTS.md in this project's CLAUDE.md.`,
    ];
  },
};
