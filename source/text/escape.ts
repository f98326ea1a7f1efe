import { spellOutInvisible } from './invisible.ts';

export function onOneLine(text: string): string {
  return text.replace(/\s+/g, (gap) => (/[\n\r]/.test(gap) ? ' ' : gap)).trim();
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** Text that can't steer a terminal: control and bidirectional characters become U+FFFD. Keeps line breaks. */
export function withoutControls(text: string): string {
  return text.replaceAll('\r\n', '\n').replaceAll('\t', '    ').replace(CONTROLS, '\ufffd');
}

/** For text that is stored or used further, and so keeps its invisible characters. */
export function plainLine(text: string): string {
  return withoutControls(text.replace(/\r?\n|\t/g, ' '));
}

/** Text for a person to read: it can't steer a terminal, and hides nothing that an agent would see. */
export function safeText(text: string): string {
  return spellOutInvisible(withoutControls(text));
}

/** Like `safeText`, on one line. */
export function safeLine(text: string): string {
  return spellOutInvisible(plainLine(text));
}

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** JSON that parses to the same value and is harmless on a terminal. Also a valid YAML scalar or flow value. */
export function safeJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, undefined, indent).replace(
    /[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g,
    unicodeEscape,
  );
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** One line that renders as the text itself: no emphasis, link, image, HTML, table cell or list. */
export function escapeMarkdown(text: string): string {
  return plainLine(text)
    .trim()
    .replace(/[\\`*_[\]|~#$@]|:(?=\/\/)|(?<=www)\.|^[-+]|(?<=^\d{1,9})[.)]/gi, '\\$&')
    .replace(/[&<>]/g, (character) => ENTITIES[character] ?? character);
}
