// biome-ignore-all lint/suspicious/noControlCharactersInRegex: a terminal speaks in control characters
// Ink 6 hands over fast keys as one string and knows no paste or mouse, so the board parses input itself.

/** `name` is the character itself, or a name such as `enter` or `ctrl+a`. `text` is set if the key types something. */
export type KeyPress = { type: 'key'; name: string; text?: string };
export type Paste = { type: 'paste'; text: string };
export type Mouse = { type: 'mouse'; x: number; y: number; action: 'click' | 'up' | 'down' };
export type Rgb = [red: number, green: number, blue: number];
export type Input = KeyPress | Paste | Mouse | { type: 'background'; color: Rgb };

export const PASTE_START = '\x1b[200~';
export const PASTE_END = '\x1b[201~';
const SEQUENCE = /^\x1b(?:\[([0-?]*)[ -/]*([@-~])|O([A-DFHMP-S])|\](\d[^\x07\x1b]*)(?:\x07|\x1b\\))/;
const UNFINISHED = /^\x1b(?:\[[0-?]*|O|\](?:\d[^\x07\x1b]*\x1b?)?)?$/;

const CHARACTERS: Record<string, string> = {
  '\r': 'enter',
  '\t': 'tab',
  '\x7f': 'backspace',
  '\b': 'backspace',
  '\x1b': 'escape',
};
const SEQUENCES: Record<string, string> = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  H: 'home',
  F: 'end',
  M: 'enter',
  Z: 'shift+tab',
  '1~': 'home',
  '3~': 'delete',
  '4~': 'end',
  '5~': 'pageup',
  '6~': 'pagedown',
  '7~': 'home',
  '8~': 'end',
};
const MODIFIERS: Record<string, string> = { 2: 'shift+', 3: 'alt+', 5: 'ctrl+' };
const BUTTONS: Record<string, Mouse['action']> = { 0: 'click', 64: 'up', 65: 'down' };

function keyOf(character: string): KeyPress {
  const name = CHARACTERS[character];
  if (name) return { type: 'key', name };
  if (character < ' ') return { type: 'key', name: `ctrl+${String.fromCharCode(character.charCodeAt(0) + 96)}` };
  return { type: 'key', name: character === ' ' ? 'space' : character, text: character };
}

function sequenceInput([, parameters = '', final, shortFinal, report]: RegExpExecArray): Input | undefined {
  if (report) {
    const [, ...channels] = /^11;rgba?:(\w\w)\w*\/(\w\w)\w*\/(\w\w)/.exec(report) ?? [];
    const [red = 0, green = 0, blue = 0] = channels.map((channel) => Number.parseInt(channel, 16));
    return channels.length > 0 ? { type: 'background', color: [red, green, blue] } : undefined;
  }
  const [first = '', second = '', third] = parameters.split(';');
  if (first.startsWith('<')) {
    const action = final === 'M' ? BUTTONS[first.slice(1)] : undefined;
    return action && { type: 'mouse', action, x: Number(second) - 1, y: Number(third) - 1 };
  }
  const name = SEQUENCES[final === '~' ? `${first}~` : (final ?? shortFinal ?? '')];
  return name ? { type: 'key', name: (MODIFIERS[second] ?? '') + name } : undefined;
}

const ALT_KEYS = /^\x1b(?:[^\x00-\x1f]|[\r\t\x08])/;
/** As iTerm2 and rxvt send them. */
const ALT_ARROWS = /^\x1b\x1b\[[A-D]/;

/**
 * Splits what the terminal sent into inputs. `rest` is the start of a sequence whose end is still to come;
 * with `isFinal`, no more is expected, and so a lone Escape is the key.
 */
export function parseInput(data: string, isFinal = false): { inputs: Input[]; rest: string } {
  const inputs: Input[] = [];
  let rest = data;
  while (rest) {
    if (rest.startsWith(PASTE_START)) {
      const end = rest.indexOf(PASTE_END);
      if (end < 0 && !isFinal) break;
      const text = rest.slice(PASTE_START.length, end < 0 ? undefined : end);
      inputs.push({ type: 'paste', text: text.replace(/\r\n?/g, '\n') });
      rest = end < 0 ? '' : rest.slice(end + PASTE_END.length);
      continue;
    }
    const sequence = SEQUENCE.exec(rest);
    if (sequence) {
      const input = sequenceInput(sequence);
      if (input) inputs.push(input);
      rest = rest.slice(sequence[0].length);
    } else if (!isFinal && UNFINISHED.test(rest)) {
      break;
    } else if (ALT_ARROWS.test(rest)) {
      inputs.push({ type: 'key', name: `alt+${SEQUENCES[rest.charAt(3)]}` });
      rest = rest.slice(4);
    } else if (ALT_KEYS.test(rest)) {
      const [, character = ''] = rest;
      inputs.push({ type: 'key', name: `alt+${keyOf(character).name}` });
      rest = rest.slice(1 + character.length);
    } else {
      const [character = ''] = rest;
      inputs.push(keyOf(character));
      rest = rest.slice(character.length);
    }
  }
  return { inputs, rest };
}

/** How long to wait for the end of a sequence. Only a lone Escape is likely to be complete as it stands. */
export function patienceFor(rest: string): number {
  if (rest.startsWith(PASTE_START)) return 3000;
  return rest.length === 1 ? 25 : 250;
}

/** -1 for up, 1 for down, and 0 for a click. */
export const wheelTurn = ({ action }: Mouse): number => ({ up: -1, down: 1, click: 0 })[action];
export const wheelLines = (mouse: Mouse): number => wheelTurn(mouse) * 3;
