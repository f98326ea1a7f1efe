// Marked text. Its mark holds a checksum, which tells an older release's text from one that the user has changed.
import { crc32 } from 'node:zlib';
import { parse, TomlError } from 'smol-toml';
import { AGENTS_LINES, SKILL } from './instructions.ts';
import { type Content, lineEndOf, type Part, Unusable } from './part.ts';

/** White space doesn't count, since formatters and git's line-end conversion change it. */
const sealOf = (text: string): string => crc32(text.replace(/\s/g, '')).toString(16).padStart(8, '0');

function blockPart(file: string, purpose: string, body: string, comment: (text: string) => string): Part {
  const [begin, end] = [comment('agboard:begin (\\w+)'), comment('agboard:end')];
  const pattern = new RegExp(`${begin}([^]*?)${end}(?:\\r?\\n)?`);
  const block = `${comment(`agboard:begin ${sealOf(body)}`)}\n${body}${comment('agboard:end')}\n`;
  return {
    file,
    purpose,
    add(content) {
      const text = content ?? '';
      const lineEnd = lineEndOf(text);
      const ours = block.replaceAll('\n', lineEnd);
      const seal = pattern.exec(text)?.[1];
      if (seal) return seal === sealOf(body) ? text : text.replace(pattern, () => ours);
      return text + (text === '' ? '' : lineEnd.repeat(text.endsWith('\n') ? 1 : 2)) + ours;
    },
    remove(content) {
      const found = content === null ? null : pattern.exec(content);
      if (!found) return content;
      const before = found.input.slice(0, found.index).replace(/(?<=\n)\r?\n$/, '');
      return before + found.input.slice(found.index + found[0].length) || null;
    },
    isUsers(content) {
      const [, seal, inside = ''] = pattern.exec(content) ?? [];
      return seal ? seal !== sealOf(inside) : new RegExp(`${begin}|${end}`).test(content);
    },
  };
}

export const AGENTS_MD = blockPart('AGENTS.md', 'a few lines', AGENTS_LINES, (text) => `<!-- ${text} -->`);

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

export const CODEX_MCP: Part = {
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

const SKILL_MARK = /<!-- Written by `agboard setup`, which leaves this file alone once you change it\. (\w+) -->/;
const MARKED_SKILL = `${SKILL}\n<!-- Written by \`agboard setup\`, which leaves this file alone once you change it. ${sealOf(SKILL)} -->\n`;

export function skillPart(skillsFolder: string): Part {
  const sealIn = (content: Content): string | undefined => SKILL_MARK.exec(content ?? '')?.[1];
  return {
    file: `${skillsFolder}/agboard/SKILL.md`,
    purpose: 'skill',
    add: (content) => (sealIn(content) === sealOf(SKILL) ? content : MARKED_SKILL),
    remove: () => null,
    isUsers: (content) => sealIn(content) !== sealOf(content.replace(SKILL_MARK, '')),
  };
}
