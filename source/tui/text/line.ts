// Styled lines, cut to size before they reach Ink.
import { safeLine } from '../../text/escape.ts';
import { takeWidth, widthOf } from '../../text/width.ts';

export type Tone = 'accent' | 'attention' | 'good' | 'danger' | 'muted' | 'faint' | 'code' | 'string';

/** The background of a changed line in a diff, or of the words in it that changed. */
export type Tint = 'added' | 'removed' | 'addedWord' | 'removedWord';

export type Style = {
  /** A tone, or `#RRGGBB`. */
  color?: string | undefined;
  bold?: boolean;
  italic?: boolean;
  underline?: boolean;
  strike?: boolean;
  inverse?: boolean;
  /** Has the selection's background. */
  shaded?: boolean;
  tint?: Tint | undefined;
};

export type Span = Style & { text: string };
export type Line = Span[];

/** All text enters a line here, so no control character can reach the terminal. */
export function span(text: string, style?: Style | Tone): Span {
  return { ...(typeof style === 'string' ? { color: style } : style), text: safeLine(text) };
}

export const muted = (text: string): Span => span(text, 'muted');
export const bold = (text: string, color?: string): Span => span(text, { bold: true, color });
export const gap = (width: number): Span => ({ text: ' '.repeat(Math.max(0, width)) });

export function lineWidth(line: Line): number {
  return line.reduce((sum, { text }) => sum + widthOf(text), 0);
}

export function restyle(line: Line, style: Style): Line {
  return line.map((part) => ({ ...part, ...style }));
}

/** At most `width` cells, ending in an ellipsis if anything was cut. */
export function cut(line: Line, width: number): Line {
  if (lineWidth(line) <= width) return line;
  if (width <= 0) return [];
  const kept: Line = [];
  let left = width - 1;
  for (const part of line) {
    if (widthOf(part.text) > left) return [...kept, { ...part, text: `${takeWidth(part.text, left)}…` }];
    kept.push(part);
    left -= widthOf(part.text);
  }
  return kept;
}

/** Exactly `width` cells. */
export function pad(line: Line, width: number): Line {
  const kept = cut(line, width);
  const missing = width - lineWidth(kept);
  return missing > 0 ? [...kept, gap(missing)] : kept;
}

/** One part at each end. The left one gives way. */
export function spread(left: Line, right: Line, width: number): Line {
  const taken = lineWidth(right);
  return taken === 0 ? pad(left, width) : [...pad(left, width - taken - 1), gap(1), ...right];
}

export function center(line: Line, width: number): Line {
  return [gap(Math.floor((width - lineWidth(line)) / 2)), ...line];
}

export function join(parts: Line[], separator: Span = span(' · ', 'faint')): Line {
  return parts.filter((part) => part.length > 0).flatMap((part, index) => (index === 0 ? part : [separator, ...part]));
}

/** The first of several wordings that fits, or else the last one cut. */
export function firstFitting(options: Line[], width: number): Line {
  return options.find((line) => lineWidth(line) <= width) ?? cut(options.at(-1) ?? [], width);
}
