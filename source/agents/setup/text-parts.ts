// The instructions that setup installs, which are the same for every client.
import { AGENTS_MD } from '../../clients/files.ts';
import { blockPart, sealOf } from '../../clients/parts/marked-block.ts';
import type { Content, Part } from '../../clients/parts/part.ts';
import { AGENTS_LINES, SKILL } from './instructions.ts';

export const AGENTS_MD_PART: Part = blockPart(AGENTS_MD, 'a few lines', AGENTS_LINES, (text) => `<!-- ${text} -->`);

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
