// A block of text between two marks. The first mark holds a checksum of the block, so that setup can tell an older
// release's text, which it updates, from text that the user has changed, which it leaves.
import { crc32 } from 'node:zlib';
import { type Content, lineEndOf, type Part } from './part.ts';

/** White space doesn't count, since formatters and git's line-end conversion change it. */
const sealOf = (text: string): string => crc32(text.replace(/\s/g, '')).toString(16).padStart(8, '0');

export function blockPart(file: string, purpose: string, body: string, comment: (text: string) => string): Part {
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

const FILE_NOTE = 'Written by `agboard setup`, which leaves this file alone once you change it.';

/** A file that is all setup's own, with the checksum in its last line. */
export function markedFilePart(file: string, purpose: string, body: string, comment: (text: string) => string): Part {
  const mark = new RegExp(comment(`${FILE_NOTE} (\\w+)`));
  const sealIn = (content: Content): string | undefined => mark.exec(content ?? '')?.[1];
  return {
    file,
    purpose,
    add: (content) =>
      sealIn(content) === sealOf(body) ? content : `${body}\n${comment(`${FILE_NOTE} ${sealOf(body)}`)}\n`,
    remove: () => null,
    isUsers: (content) => sealIn(content) !== sealOf(content.replace(mark, '')),
  };
}
