// A terminal emulator's screen as SVG. Borders and bars are shapes, so they join up in any font.
export const THEMES = {
  dark: { background: '#16181d', foreground: '#d8dbe2' },
  light: { background: '#ffffff', foreground: '#24292f' },
};

const [WIDTH, HEIGHT, MARGIN] = [9, 20, 14];
const FONTS = "ui-monospace,'SF Mono',Menlo,Consolas,'DejaVu Sans Mono','Noto Sans Mono CJK JP',monospace";

/** Each is drawn from the middle of its cell. */
const STROKES = {
  '─': 'm-4.5 0h9',
  '│': 'm0-10v20',
  '╭': 'm0 10v-5.5q0-4.5 4.5-4.5',
  '╮': 'm0 10v-5.5q0-4.5-4.5-4.5',
  '╰': 'm0-10v5.5q0 4.5 4.5 4.5',
  '╯': 'm0-10v5.5q0 4.5-4.5 4.5',
};

/** As top, width and height within the cell. */
const BLOCKS = {
  '━': [8.5, WIDTH, 3],
  '▌': [0, WIDTH / 2, HEIGHT],
  '▏': [0, 1.5, HEIGHT],
  ...Object.fromEntries([...'▁▂▃▄▅▆▇█'].map((block, index) => [block, [17.5 - index * 2.5, WIDTH, 2.5 + index * 2.5]])),
};

const hex = (color) => `#${color.toString(16).padStart(6, '0')}`;
const escapeXml = (text) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

function readCell(cell, theme) {
  const colors = [
    cell.isFgRGB() ? hex(cell.getFgColor()) : theme.foreground,
    cell.isBgRGB() ? hex(cell.getBgColor()) : theme.background,
  ];
  const [color, background] = cell.isInverse() ? colors.reverse() : colors;
  const style = [
    ` fill="${color}"`,
    cell.isBold() ? ' font-weight="700"' : '',
    cell.isItalic() ? ' font-style="italic"' : '',
    cell.isUnderline() ? ' text-decoration="underline"' : '',
  ];
  return { text: cell.getChars() || ' ', color, background, style: style.join('') };
}

/** What is on the screen now, as SVG elements. */
export function drawScreen(emulator, theme) {
  const [fills, strokes, texts] = [new Map(), new Map(), []];
  const draw = (paths, color, shape) => paths.set(color, (paths.get(color) ?? '') + shape);
  const box = (x, y, width, height) => `M${x} ${y}h${width}v${height}h-${width}z`;
  const shades = new Map();
  for (let row = 0; row < emulator.rows; row++) {
    let run;
    for (let column = 0; column < emulator.cols; column++) {
      const cell = emulator.buffer.active.getLine(row).getCell(column);
      if (cell.getWidth() === 0) continue;
      const { text, color, background, style } = readCell(cell, theme);
      const [x, y, width] = [column * WIDTH, row * HEIGHT, cell.getWidth() * WIDTH];
      if (background !== theme.background) draw(shades, background, box(x, y, width, HEIGHT));
      if (STROKES[text]) draw(strokes, color, `M${x + WIDTH / 2} ${y + HEIGHT / 2}${STROKES[text]}`);
      else if (BLOCKS[text]) draw(fills, color, box(x, y + BLOCKS[text][0], ...BLOCKS[text].slice(1)));
      else if (text !== ' ') {
        // A word is placed by its first cell. Beyond ASCII fonts differ in width, so each character is.
        const isAscii = text < '\x7f';
        if (!(isAscii && run?.end === x && run.style === style)) {
          run = { x, y: y + 15, style, text: '' };
          texts.push(run);
        }
        Object.assign(run, { text: run.text + text, end: isAscii ? x + width : undefined });
      }
    }
  }
  return [
    ...[...shades, ...fills].map(([color, path]) => `<path fill="${color}" d="${path}"/>`),
    ...[...strokes].map(([color, path]) => `<path fill="none" stroke="${color}" d="${path}"/>`),
    ...texts.map(({ x, y, style, text }) => `<text x="${x}" y="${y}"${style}>${escapeXml(text)}</text>`),
  ].join('\n');
}

export function toSvg(content, { cols, rows }, theme) {
  const [width, height] = [cols * WIDTH + 2 * MARGIN, rows * HEIGHT + 2 * MARGIN];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" role="img">`,
    '<title>The agboard board in a terminal</title>',
    `<rect width="${width}" height="${height}" rx="10" fill="${theme.background}"/>`,
    `<g transform="translate(${MARGIN} ${MARGIN})" font-family="${FONTS}" font-size="15">`,
    content,
    '</g></svg>\n',
  ].join('\n');
}

/** Shows each `{screen, caption}` in turn, for ever. Where animation is off, the one at `still` stays. */
export function toAnimatedSvg(frames, { cols, rows }, theme, { seconds, still }) {
  const style = [
    `@keyframes turn{0%{visibility:visible}${(100 / frames.length).toFixed(3)}%,100%{visibility:hidden}}`,
    `@media (prefers-reduced-motion:no-preference){.frame{animation:turn ${frames.length * seconds}s step-end infinite}}`,
  ];
  const groups = frames.map(({ screen, caption }, index) => {
    const label = `${index + 1}/${frames.length} · ${escapeXml(caption)}`;
    const delay = (index - frames.length) * seconds;
    return [
      `<g class="frame" style="animation-delay:${delay}s" visibility="${index === still ? 'visible' : 'hidden'}">`,
      screen,
      `<text x="${(cols * WIDTH) / 2}" y="${(rows + 1.6) * HEIGHT}" text-anchor="middle" font-size="17" font-weight="700" fill="${theme.foreground}">${label}</text>`,
      '</g>',
    ].join('\n');
  });
  return toSvg([`<style>${style.join('')}</style>`, ...groups].join('\n'), { cols, rows: rows + 2 }, theme);
}
