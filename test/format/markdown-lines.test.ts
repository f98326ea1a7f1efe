import { expect, test } from 'vitest';
import { checkConflictMarkers, codeTracker } from '../../source/format/frontmatter/markdown-lines.ts';

test.each([
  ['at the margin', 'a\n```js\nb\n```\nc', '.xxx.'],
  ['inside a longer one', '````\n```\n````\nc', 'xxx.'],
  ['in a nested list item', '  - a\n    ```\n\n    - b\n    ```\n  - c', '.xxxx.'],
  ['left open in a list item', '- a\n    ```\n    b\nc', '.xx.'],
  ['quoted deep inside another', '```\n    ```\nb\n```\nc', 'xxxx.'],
  ['that is only a code span', '```a``` b\nc', '..'],
])('a fence %s', (_, text, expected) => {
  const isCode = codeTracker();
  expect(text.split('\n').map(isCode)).toEqual([...expected].map((mark) => mark === 'x'));
});

test('a fence left open in a comment does not make a conflict pass for an example', () => {
  const text = '---\nhistory:\n  - reason: |-\n      ```\n<<<<<<< ours\n=======\n>>>>>>> theirs\n---\n';
  expect(() => checkConflictMarkers(text)).toThrow('conflict markers');
});
