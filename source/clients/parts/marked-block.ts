// A block of text between two marks. The first mark holds a checksum of the block, so that setup can tell an older
// release's text, which it updates, from text that the user has changed, which it leaves.
import { crc32 } from 'node:zlib';
import { lineEndOf, type Part } from './part.ts';

/** White space doesn't count, since formatters and git's line-end conversion change it. */
export const sealOf = (text: string): string => crc32(text.replace(/\s/g, '')).toString(16).padStart(8, '0');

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
