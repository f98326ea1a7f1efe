// Ink's own painter visits every cell of every frame, which takes 30 ms at 120×40, and it keeps each text that it
// has measured for good. So Ink runs the components and lays them out, and this class writes the rows that changed.
import type { DOMElement } from 'ink';
import { createContext } from 'react';
import { isPlain, widthOf } from '../../text/width.ts';
import { type Line, restyle } from '../text/line.ts';
import { type Palette, styled } from './palette.ts';
import type { Mouse, Rgb } from './parse-input.ts';

export type Point = { x: number; y: number };

/** A block of finished lines. Its caret and the mouse's position count from its top left corner. */
export type Patch = {
  lines: Line[];
  width: number;
  caret?: Point | undefined;
  onMouse?: ((mouse: Mouse) => void) | undefined;
  /** Everything else fades, and takes no mouse events. */
  isModal?: boolean | undefined;
};

type Placed = Patch & Point & { layer: number };
type Output = { rows: number; columns: number; write: (text: string) => unknown };

const FADED = { color: 'faint', bold: false, inverse: false, shaded: false, tint: undefined };

const toColumn = (x: number): string => `\x1b[${x + 1}G`;

function place(element: DOMElement, patch: Patch): Placed[] {
  const placed = { ...patch, x: 0, y: 0, layer: 0 };
  for (let node: DOMElement | undefined = element; node; node = node.parentNode) {
    if (node.style.display === 'none') return [];
    placed.x += node.yogaNode?.getComputedLeft() ?? 0;
    placed.y += node.yogaNode?.getComputedTop() ?? 0;
    if (node.style.position === 'absolute') placed.layer++;
  }
  return [placed];
}

export class Screen {
  readonly #patches = new Map<DOMElement, Patch>();
  #rows: string[] = [];
  #cursor = '';
  #isScheduled = false;
  #isActive = true;

  constructor(
    private readonly output: Output,
    private palette: Palette,
  ) {}

  /** Shows a patch where Ink has placed the element. Returns the function that removes it. */
  show(element: DOMElement, patch: Patch): () => void {
    this.#patches.set(element, patch);
    this.#schedule();
    return () => {
      this.#patches.delete(element);
      this.#schedule();
    };
  }

  /** Nothing is written while another program has the terminal. */
  setActive(isActive: boolean): void {
    this.#isActive = isActive;
    this.redraw();
  }

  setBackground(background: Rgb): void {
    this.palette = { ...this.palette, background };
    this.#schedule();
  }

  redraw(): void {
    this.#rows = [];
    this.#schedule();
  }

  /** Hands the event to the topmost patch under the pointer. */
  point(mouse: Mouse): void {
    const placed = this.#placed();
    const modals = placed.filter(({ isModal }) => isModal);
    const hit = (modals.length > 0 ? modals : placed).findLast(
      ({ x, y, width, lines }) => mouse.x >= x && mouse.x < x + width && mouse.y >= y && mouse.y < y + lines.length,
    );
    hit?.onMouse?.({ ...mouse, x: mouse.x - hit.x, y: mouse.y - hit.y });
  }

  #placed(): Placed[] {
    return [...this.#patches]
      .flatMap(([element, patch]) => place(element, patch))
      .sort((a, b) => a.layer - b.layer || a.x - b.x);
  }

  #schedule(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    queueMicrotask(() => {
      this.#isScheduled = false;
      if (this.#isActive) this.#paint();
    });
  }

  /** Terminals disagree about the width of emoji, so whatever follows such text is placed by its column. */
  #encode(line: Line, left: number): string {
    let text = toColumn(left);
    let x = left;
    for (const part of line) {
      x += widthOf(part.text);
      text += styled(part, this.palette) + (isPlain(part.text) ? '' : toColumn(x));
    }
    return text;
  }

  #paint(): void {
    const rows = Array.from({ length: this.output.rows }, () => '');
    let cursor = '';
    const placed = this.#placed();
    const modalLayer = placed.find(({ isModal }) => isModal)?.layer ?? 0;
    for (const { lines, x, y, width, caret, layer } of placed) {
      // An emoji drawn narrower than expected leaves a gap, which must not show what an overlay covers.
      const erase = layer > 1 ? `${toColumn(x)}\x1b[${width}X` : '';
      const isFaded = layer < modalLayer;
      for (const [index, line] of lines.entries()) {
        // The last row has the keys, which a dialog needs too.
        const shown = isFaded && y + index < rows.length - 1 ? restyle(line, FADED) : line;
        if (y + index < rows.length) rows[y + index] += erase + this.#encode(shown, x);
      }
      if (caret) cursor = `\x1b[${y + caret.y + 1};${x + caret.x + 1}H\x1b[?25h`;
    }
    const changes = rows.map((row, y) => (row === this.#rows[y] ? '' : `\x1b[${y + 1}H\x1b[2K${row}`)).join('');
    if (changes || cursor !== this.#cursor) this.output.write(`\x1b[?2026h\x1b[?25l${changes}${cursor}\x1b[?2026l`);
    this.#rows = rows;
    this.#cursor = cursor;
  }
}

/** Without a screen, as under ink-testing-library, Ink paints the lines itself. */
export const ScreenContext = createContext<Screen | undefined>(undefined);
