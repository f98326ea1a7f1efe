import type { Span, Tint, Tone } from '../text/line.ts';
import type { Rgb } from './parse-input.ts';

/** `depth` is in bits, as Node reports it. `background` is known once the terminal has told it. */
export type Palette = Readonly<{ depth: number; background?: Rgb }>;

/** `either` reads on both backgrounds, for terminals that don't say which they have. */
const TONES: Record<Tone, { dark: string; light: string; either: string; basic: string }> = {
  accent: { dark: '#5fafff', light: '#005fd7', either: '#0087d7', basic: '36' },
  attention: { dark: '#ffaf5f', light: '#af5f00', either: '#d75f00', basic: '33' },
  good: { dark: '#5fd787', light: '#00875f', either: '#00875f', basic: '32' },
  danger: { dark: '#ff8787', light: '#d70000', either: '#d75f5f', basic: '31' },
  code: { dark: '#d7afff', light: '#8700af', either: '#af5fd7', basic: '35' },
  string: { dark: '#87d7d7', light: '#005f87', either: '#008787', basic: '36' },
  muted: { dark: '#949494', light: '#6c6c6c', either: '#808080', basic: '2' },
  faint: { dark: '#585858', light: '#b2b2b2', either: '#808080', basic: '2' },
};

/** `strength` is the colour's share in a mix with the background. With 256 colours, `dark` or `light` is the nearest. */
const TINTS: Record<Tint, { tone: Tone; rgb: Rgb; strength: number; dark: number; light: number }> = {
  added: { tone: 'good', rgb: [46, 180, 80], strength: 0.17, dark: 22, light: 194 },
  addedWord: { tone: 'good', rgb: [46, 180, 80], strength: 0.42, dark: 28, light: 157 },
  removed: { tone: 'danger', rgb: [248, 81, 73], strength: 0.17, dark: 52, light: 224 },
  removedWord: { tone: 'danger', rgb: [248, 81, 73], strength: 0.42, dark: 88, light: 217 },
};

const isTone = (color: string): color is Tone => color in TONES;
const isDark = ([red, green, blue]: Rgb): boolean => red * 0.3 + green * 0.59 + blue * 0.11 < 128;
const channels = (hex: string): number[] => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

function colorCode(rgb: number[], depth: number): string {
  if (depth >= 24) return `2;${rgb.join(';')}`;
  const [low, high] = [Math.min(...rgb), Math.max(...rgb)];
  if (high - low < 24) return `5;${232 + Math.max(0, Math.min(23, Math.round(((low + high) / 2 - 8) / 10)))}`;
  const levels = rgb.map((value) => (value < 48 ? 0 : Math.max(1, Math.round((value - 55) / 40))));
  return `5;${16 + levels.reduce((index, level) => index * 6 + level, 0)}`;
}

function foreground(color: string, { depth, background }: Palette): string {
  if (depth < 8) return isTone(color) && (depth > 1 || TONES[color].basic === '2') ? TONES[color].basic : '';
  const theme = background ? (isDark(background) ? 'dark' : 'light') : 'either';
  return `38;${colorCode(channels(isTone(color) ? TONES[color][theme] : color), depth)}`;
}

function shade({ depth, background }: Palette): string {
  if (depth < 8 || !background) return '';
  const step = isDark(background) ? 22 : -18;
  const shaded = background.map((value) => Math.max(0, Math.min(255, value + step)));
  return `48;${colorCode(shaded, depth)}`;
}

/** Worked out once a colour, since a frame has a thousand spans. */
const foregrounds = new WeakMap<Palette, Map<string, string>>();

function knownForeground(color: string, palette: Palette): string {
  const codes = foregrounds.get(palette) ?? new Map<string, string>();
  if (!codes.has(color)) foregrounds.set(palette, codes.set(color, foreground(color, palette)));
  return codes.get(color) ?? '';
}

/** Where no background can be mixed, the text itself is green or red, and changed words are inverse. */
function tinted(tint: Tint, isSelected: boolean, palette: Palette): string {
  const { depth, background } = palette;
  const { tone, rgb, strength, dark, light } = TINTS[tint];
  if (depth < 8 || !background)
    return [knownForeground(tone, palette), tint.endsWith('Word') && '7'].filter(Boolean).join(';');
  if (depth < 24) return `48;5;${isDark(background) ? dark : light}`;
  return `48;2;${background.map((value, index) => Math.round(value + ((rgb[index] ?? 0) - value) * (strength + (isSelected ? 0.12 : 0)))).join(';')}`;
}

export function styled(part: Span, palette: Palette): string {
  const codes = [
    part.bold && '1',
    part.italic && '3',
    part.underline && '4',
    part.inverse && '7',
    part.strike && '9',
    // A changed word's strong tint leaves too little contrast for a syntax colour.
    part.color && !part.tint?.endsWith('Word') && knownForeground(part.color, palette),
    part.shaded && shade(palette),
    part.tint && tinted(part.tint, part.shaded === true, palette),
  ].filter(Boolean);
  return codes.length > 0 ? `\x1b[${codes.join(';')}m${part.text}\x1b[0m` : part.text;
}
