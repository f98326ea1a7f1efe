import path from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { isSynced } from '../../operations/boards/locate.ts';
import type { ClientSetup } from '../client.ts';
import { isInside } from '../files.ts';
import { hooksPart } from '../parts/json-parts.ts';
import { blockPart } from '../parts/marked-block.ts';
import { type Content, type Part, Unusable } from '../parts/part.ts';
import { CODEX_BUDGET_BYTES } from './launcher.ts';
import { onlyRootSetting } from './words.ts';

function parseToml(content: Content, complaint: string): Record<string, unknown> {
  try {
    return parse(content?.replace(/^\ufeff/, '') ?? '', { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    throw error instanceof TomlError ? new Unusable(complaint.replace('LINE', String(error.line))) : error;
  }
}

// Codex gives a server only the variables that are listed, and under the runner these say who works on which board.
const SERVER_TABLE = `[mcp_servers.agboard]
command = "agboard"
args = ["mcp"]
env_vars = ["AGBOARD_AGENT", "AGBOARD_BOARD"]
`;
const SERVER_BLOCK = blockPart('.codex/config.toml', 'MCP server', SERVER_TABLE, (text) => `# ${text}`);

const mcp: Part = {
  ...SERVER_BLOCK,
  add(content) {
    const added = SERVER_BLOCK.add(content);
    parseToml(added, 'defines mcp_servers in a form that no [mcp_servers.agboard] table can follow');
    return added;
  },
  isUsers(content) {
    parseToml(content, 'is not valid TOML (line LINE)');
    if (SERVER_BLOCK.isUsers?.(content)) return true;
    const rest = parseToml(SERVER_BLOCK.remove(content), 'has keys after "# agboard:end" that belong to its table');
    return Object(rest.mcp_servers).agboard !== undefined;
  },
};

/** Codex reads a relative path from `.codex/`. A table of the user's own is left alone. */
function boardAccess(relativeRoot: string): Part {
  const table = `[sandbox_workspace_write]\nwritable_roots = [${JSON.stringify(path.posix.join('..', relativeRoot))}]\n`;
  const block = blockPart(
    '.codex/config.toml',
    'access to the board',
    table,
    (text) => `# ${text.replace(':', '-sandbox:')}`,
  );
  return {
    ...block,
    isUsers: (content) =>
      block.isUsers?.(content) ||
      'sandbox_workspace_write' in parseToml(block.remove(content), 'is not valid TOML (line LINE)'),
  };
}

export const setup: ClientSetup = {
  hooks: hooksPart('codex', '.codex/hooks.json', { hasWindowsCommand: true }),
  mcp,
  boardAccess,
  skillsFolder: '.agents/skills',
  remainingSteps({ folder, root, agentsMd }) {
    const when = isInside(folder, root) ? 'for agents in linked worktrees' : 'since the board is outside this folder';
    return [
      'Codex: trust this project, then trust the hooks in /hooks. Until then it skips them silently.',
      isSynced(root) && isInside(folder, root)
        ? `Codex: in a linked worktree of your own, its sandbox fails unless you start it with --config '${onlyRootSetting(root)}'.`
        : `Codex: ${when}, add ${JSON.stringify(root)} to sandbox_workspace_write.writable_roots in ~/.codex/config.toml.`,
      Buffer.byteLength(agentsMd.slice(0, agentsMd.indexOf('agboard:end') + 1)) > CODEX_BUDGET_BYTES &&
        "Codex reads only the first 32 KiB of AGENTS.md. Move agboard's lines nearer to the top.",
    ];
  },
};
