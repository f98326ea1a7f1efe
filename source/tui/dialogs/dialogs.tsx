import type { ReactElement } from 'react';
import { clamp } from '../../text/numbers.ts';
import { Overlay, useDispatch } from '../components/lines.tsx';
import { Panel, type PanelProps, panelTitle, rowsOf, scrolled, scrollNote, selectedRow } from '../components/panel.tsx';
import { quiet } from '../content/badges.ts';
import { dialogArea, inside } from '../state/layout.ts';
import type { Size, State } from '../state/state.ts';
import type { Point } from '../terminal/screen.ts';
import { layOutField } from '../text/field.ts';
import { bold, cut, firstFitting, gap, join, type Line, lineWidth, muted, span, spread } from '../text/line.ts';
import { markdownLines } from '../text/markdown.ts';
import { hang, limitLines, paragraph } from '../text/wrap.ts';
import { helpPage } from './help-page.ts';
import { pointAtForm, pointAtHelp, pointAtMenu } from './keys.ts';
import { type ChoiceInput, type Form, type FormInput, type Help, type Menu, valuesOf } from './state.ts';

type Props = Omit<PanelProps, 'title' | 'isFocused' | 'isModal'> & { name: string; size: Size; y: number };

/** A panel over everything else, centred between the sides of a window of that `size`. */
function DialogPanel({ name, size, y, ...panel }: Props): ReactElement {
  return (
    <Overlay x={Math.floor((size.columns - panel.area.width) / 2)} y={y}>
      <Panel {...panel} title={panelTitle(name, true)} isFocused isModal />
    </Overlay>
  );
}

type Drawn = { lines: Line[]; caret?: Point };

function choiceLine({ options, index }: ChoiceInput, isFocused: boolean, width: number): Line {
  const color = isFocused ? 'accent' : undefined;
  const all = options.map(({ label }, each) => [each === index ? span(`◉ ${label}`, { color }) : muted(`○ ${label}`)]);
  const place = muted(` › ${index + 1}/${options.length}`);
  const one = [
    muted('‹ '),
    ...cut([span(options[index]?.label ?? '', { color })], width - 2 - place.text.length),
    place,
  ];
  return firstFitting([join(all, gap(2)), one], width);
}

function drawInput(input: FormInput, isFocused: boolean, fullWidth: number, height: number): Drawn {
  if (input.kind === 'choice') return { lines: [choiceLine(input, isFocused, fullWidth)] };
  const { text } = input.field;
  // Bullets tell a list's items from lines that only wrapped.
  const bullet = input.kind === 'list' && text ? '• ' : '';
  const width = fullWidth - bullet.length;
  if (!isFocused) {
    const items = text.trim().slice(0, 1000).split('\n');
    const lines = items.flatMap((item) => hang([muted(bullet)], paragraph(item, width)));
    return { lines: text ? limitLines(lines, bullet ? 4 : 2, fullWidth) : [[muted(input.placeholder)]] };
  }
  const { rows, caret } = layOutField(input.field, width, height);
  const typed = rows.map((row) => [row.startsLine ? muted(bullet) : gap(bullet.length), span(row.text)]);
  const hints = input.hint?.(text).map((hint) => [muted(hint)]) ?? [];
  return {
    lines: [...(text ? typed : [[muted(input.placeholder)]]), ...hints],
    caret: { ...caret, x: caret.x + bullet.length },
  };
}

export function FormDialog({ state, form }: { state: State; form: Form }): ReactElement {
  const dispatch = useDispatch();
  const most = dialogArea(state);
  const { width, height } = inside(most);
  const margin: Line[] = height >= 16 ? [[]] : [];
  const remark = form.remark?.(valuesOf(form.inputs));
  const said = form.error
    ? paragraph(`✗ ${form.error}`, width, 'danger')
    : remark
      ? paragraph(`▲ ${remark}`, width, 'attention')
      : [];
  const below = said.length > 0 ? [...margin, ...limitLines(said, 4, width)] : [];
  const room = height - below.length - 2 * margin.length;
  const indent = form.inputs.length > 1 ? Math.max(...form.inputs.map(({ label }) => label.length)) + 2 : 0;

  const lines: Line[] = [];
  const owners: number[] = [];
  let caret: Point | undefined;
  let [focusTop, focusEnd] = [0, 0];
  for (const [index, input] of form.inputs.entries()) {
    if (input.isHidden) continue;
    const isFocused = index === form.focus;
    const drawn = drawInput(input, isFocused, width - indent, clamp(room - 2, 1, height > 30 ? 16 : 8));
    const label = indent > 0 ? input.label.padEnd(indent) : '';
    if (isFocused) {
      [focusTop, focusEnd] = [lines.length, lines.length + drawn.lines.length];
      caret = drawn.caret && { x: indent + drawn.caret.x, y: focusTop + drawn.caret.y };
    }
    lines.push(...hang([isFocused ? bold(label, 'accent') : muted(label)], drawn.lines));
    owners.push(...drawn.lines.map(() => index));
  }
  const top = clamp(focusEnd - room, 0, focusTop);
  const shown = lines.slice(top, top + room).map((line, index) => ({
    line,
    ...(owners[top + index] === form.focus && indent > 0 && { mark: [span('▌', 'accent')] }),
  }));
  const rows = [...rowsOf(margin), ...shown, ...rowsOf([...below, ...margin])];
  const area = { width: most.width, height: rows.length + 2 };
  // The top edge stays put while the form grows, for as long as there is room below.
  const y = clamp(Math.floor(state.size.rows / 6), 0, state.size.rows - 1 - area.height);
  return (
    <DialogPanel
      size={state.size}
      y={y}
      area={area}
      name={form.title}
      aside={form.note ? cut([muted(form.note)], width - form.title.length - 4) : []}
      foot={scrollNote(top, lines.length - top - room)}
      rows={rows}
      caret={caret && { x: caret.x, y: caret.y - top + margin.length }}
      onMouse={(mouse) => dispatch((ui) => pointAtForm(ui, mouse, owners[top + mouse.y - margin.length]))}
    />
  );
}

export function MenuDialog({ state, menu }: { state: State; menu: Menu }): ReactElement {
  const dispatch = useDispatch();
  const most = dialogArea(state);
  const { width, height } = inside(most);
  const margin: Line[] = height >= 16 ? [[]] : [];
  const text = menu.isMarkdown ? markdownLines(menu.text, width) : paragraph(menu.text, width);
  const textRoom = height - 2 * margin.length - Math.min(3, menu.items.length);
  // In a small window the blank lines go before any words do.
  const spaced = text.length < textRoom ? [...text, []] : text.filter((line) => lineWidth(line) > 0);
  const above = [...margin, ...(menu.text ? limitLines(spaced, textRoom, width) : [])];
  const room = height - above.length - margin.length;
  const top = Math.max(0, menu.index - room + 1);
  const items = menu.items.slice(top, top + room).map(({ key, label, detail = '' }, index) => {
    const isSelected = top + index === menu.index;
    const name = [bold(key ? `${key} ` : '', 'accent'), span(label, { bold: isSelected })];
    const line = spread(name, cut(quiet(detail), width - lineWidth(name) - 2), width);
    return isSelected ? selectedRow(line) : { line };
  });
  const rows = [...rowsOf(above), ...items, ...rowsOf(margin)];
  const area = { width: most.width, height: rows.length + 2 };
  return (
    <DialogPanel
      size={state.size}
      y={Math.floor((state.size.rows - 1 - area.height) / 3)}
      area={area}
      name={menu.title}
      foot={scrollNote(top, menu.items.length - top - room)}
      rows={rows}
      onMouse={(mouse) => dispatch((ui) => pointAtMenu(ui, mouse, top + mouse.y - above.length))}
    />
  );
}

export function HelpDialog({ state, help }: { state: State; help: Help }): ReactElement {
  const dispatch = useDispatch();
  const { lines, area } = helpPage(state, help);
  return (
    <DialogPanel
      size={state.size}
      y={Math.ceil((state.size.rows - 1 - area.height) / 2)}
      area={area}
      name={help.now ? 'Keys here' : 'All keys'}
      {...scrolled(lines, help.top, area.height - 2)}
      onMouse={(mouse) => dispatch((ui) => pointAtHelp(ui, mouse))}
    />
  );
}
