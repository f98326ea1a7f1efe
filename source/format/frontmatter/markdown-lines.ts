import { type Fault, FileFault } from './fault.ts';

type Line = { text: string; isCode: boolean };

/** Gives a function that is fed each line in turn, and says whether it belongs to a code block. */
export function codeTracker(): (line: string) => boolean {
  let fence = '';
  let depth = 0;
  return (line) => {
    const [, indent = '', marker = ''] = /^([ \t]*)(`{3,}(?![^`]*`)|~{3,})?/.exec(line) ?? [];
    const width = indent.replaceAll('\t', '    ').length;
    // A fence that far in stands in a list item or a YAML value, and ends with it.
    if (depth > 3 && width === 0 && line) fence = '';
    const isCode = Boolean(fence || marker);
    if (!fence) [fence, depth] = [marker, width];
    else if (marker.startsWith(fence) && width <= depth + 3) fence = '';
    return isCode;
  };
}

function* linesOf(markdown: string): Generator<Line> {
  const isCode = codeTracker();
  for (const text of markdown.split(/\r?\n/)) yield { text, isCode: isCode(text) };
}

export function firstHeading(markdown: string): string | undefined {
  let previous = '';
  for (const { text, isCode } of linesOf(markdown)) {
    const heading = isCode ? undefined : /^ {0,3}#{1,6}[ \t]+(\S.*)$/s.exec(text)?.[1];
    if (heading)
      return heading
        .trimEnd()
        .replace(/[ \t]#+$/, '')
        .trimEnd();
    if (previous && !isCode && /^=+\s*$/.test(text)) return previous;
    previous = isCode ? '' : text.trim();
  }
  return undefined;
}

const CONFLICT = 'The file has conflict markers from a merge. Run `agboard resolve`, or keep the right lines by hand.';

/** Throws on markers. Inside a code block they may be an example, so there they only give a warning. */
export function checkConflictMarkers(text: string): Fault[] {
  if (!text.includes('<<<<<<<') || !text.includes('\n>>>>>>>')) return [];
  const markers = [...linesOf(text)].flatMap(({ text: line, isCode }, index) =>
    /^\ufeff?<{7}( |$)/.test(line) ? [{ line: index + 1, isCode }] : [],
  );
  const certain = markers.find(({ isCode }) => !isCode);
  if (certain) throw new FileFault(CONFLICT, certain.line);
  const reason =
    'This code block holds conflict markers. If they are no example, run `agboard resolve` or mend it by hand.';
  return markers.slice(0, 1).map(({ line }) => ({ line, field: null, severity: 'warning', reason }));
}
