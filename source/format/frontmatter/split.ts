import { FileFault, lineAt } from './fault.ts';

/** A file in four parts that join to give it back. Without frontmatter, `open` holds at most a BOM. */
export type FileParts = { open: string; yaml: string; close: string; rest: string; eol: string };

// Not the `m` flag: it also takes a lone CR and U+2028 for line ends, and YAML doesn't.
const OPEN = /^\ufeff?[ \t\r\n]*?(?<![^\n\ufeff])---([^\n]*)(?:\n|$)/;
const CLOSE = /(?:---|\.\.\.)(?<=(?:^|\n)...)[ \t]*\r?(?:\n|$)/;

const eolOf = (text: string): string => (text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n');

export function splitFile(text: string): FileParts {
  const eol = eolOf(text);
  const [open, language = ''] = OPEN.exec(text) ?? [];
  if (open === undefined) {
    const bom = text.startsWith('\ufeff') ? '\ufeff' : '';
    return { open: bom, yaml: '', close: '', rest: text.slice(bom.length), eol };
  }
  const line = lineAt(text, open.length - 1);
  if (/\r\S/.test(language)) throw new FileFault('The lines end in CR alone. Save the file with LF or CRLF.', line);
  if (!/^(\s+#|\s*$)/.test(language)) {
    throw new FileFault('Frontmatter must be YAML. Open it with a line that holds only ---.', line);
  }
  const inside = text.slice(open.length);
  const close = CLOSE.exec(inside);
  if (!close) throw new FileFault('The frontmatter is never closed. End it with a line that holds only ---.', line);
  const rest = inside.slice(close.index + close[0].length);
  return { open, yaml: inside.slice(0, close.index), close: close[0], rest, eol };
}

export function joinFile({ open, yaml, close, rest }: FileParts): string {
  return open + yaml + close + rest;
}

/** The Markdown, without the blank line before it and the line end after it, which `withBody` puts back. */
export function bodyOf({ rest, close }: FileParts): string {
  // The body's own line ends count, since another program may have written it.
  const text = eolOf(rest) === '\n' ? rest : rest.replaceAll('\r\n', '\n');
  return text.slice(close && text.startsWith('\n') ? 1 : 0, text.endsWith('\n') ? -1 : undefined);
}

export function withBody(parts: FileParts, body: string): FileParts {
  const close = parts.close.endsWith('\n') ? parts.close : parts.close + parts.eol;
  return { ...parts, close, rest: body && `\n${body}\n`.replaceAll('\n', parts.eol) };
}

export function withFrontmatter(parts: FileParts): FileParts {
  if (parts.close) return parts;
  const fence = `---${parts.eol}`;
  return { ...parts, open: parts.open + fence, close: fence, rest: parts.rest && parts.eol + parts.rest };
}
