import { expect, test } from 'vitest';
import { parseInput } from '../../../source/tui/terminal/parse-input.ts';

const names = (data) => parseInput(data, true).inputs.map(({ name }) => name);

test.each([
  ['jjL\r', ['j', 'j', 'L', 'enter']],
  ['\x1b[A\x1bOB\x1b[6~\x1b[Z\x1b[1;5D', ['up', 'down', 'pagedown', 'shift+tab', 'ctrl+left']],
  ['\x7f\x1b[3~\x17 ', ['backspace', 'delete', 'ctrl+w', 'space']],
  ['\x1bq\x1b\x1b[B\x1bb', ['alt+q', 'alt+down', 'alt+b']],
  ['\x1bX\x1b.\x1bч\x1b\x03', ['alt+X', 'alt+.', 'alt+ч', 'escape', 'ctrl+c']],
  ['\x1b\x1b[D', ['alt+left']],
  ['日🎉', ['日', '🎉']],
  ['\x1b[I\x1b[15~a', ['a']],
])('splits %j', (data, expected) => {
  expect(names(data)).toEqual(expected);
});

test('input reads the same wherever it is split', () => {
  const data = 'a\x1b[B\x1b[200~x\r\x1b[Aq\x1b[201~\x1b[<0;5;3M\x1b[<0;5;3m\x1b]11;rgb:ffff/8080/0000\x1b\\';
  for (let at = 0; at <= data.length; at++) {
    const first = parseInput(data.slice(0, at));
    expect([...first.inputs, ...parseInput(first.rest + data.slice(at)).inputs]).toEqual([
      { type: 'key', name: 'a', text: 'a' },
      { type: 'key', name: 'down' },
      { type: 'paste', text: 'x\n\x1b[Aq' },
      { type: 'mouse', action: 'click', x: 4, y: 2 },
      { type: 'background', color: [255, 128, 0] },
    ]);
  }
});

test('a lone Escape is the key only once nothing follows', () => {
  expect(parseInput('\x1b')).toEqual({ inputs: [], rest: '\x1b' });
  expect(names('\x1b')).toEqual(['escape']);
});
