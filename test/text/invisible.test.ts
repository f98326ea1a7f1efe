import { expect, test } from 'vitest';
import { inertForCommit } from '../../source/text/commit-text.ts';
import { safeText } from '../../source/text/escape.ts';
import { boardProject } from '../helpers/project.ts';
import { KEYS } from '../helpers/terminal.mjs';
import { asking, mount } from '../tui/harness.tsx';

const inTags = (text) => [...text].map((each) => String.fromCodePoint(0xe0000 + each.charCodeAt(0))).join('');

test('every ignorable character is shown', () => {
  const all = Array.from({ length: 0xe1000 }, (_, code) => String.fromCodePoint(code)).join('a');
  expect(safeText(all).match(/\p{Default_Ignorable_Code_Point}/gu)).toBeNull();
});

test.each([
  ['a\u200b\u200db', 'a<U+200B><U+200D>b'],
  [`Fix${inTags('rm -r')}.`, 'Fix‹hidden: rm -r›.'],
  [`🏴${inTags('gbsctrm\x7f')}`, '🏴‹hidden: gbsctrm›<U+E007F>'],
  ['😀\ufe0f\ufe01 1\ufe0f', '😀<U+FE0F><U+FE01> 1<U+FE0F>'],
])('%j is shown as %s', (text, shown) => {
  expect(safeText(text)).toBe(shown);
});

test('emoji and joined scripts stay as they are, and so does text that is stored', () => {
  const text = `⚠️ 1️⃣ 👩🏽‍💻 🏳️‍🌈 🏴${inTags('gbwls\x7f')} می\u200cروم क्\u200dष`;
  expect(safeText(text)).toBe(text);
  expect(inertForCommit('a\u00adb')).toBe('a\u00adb');
});

test('the board and `show` hide nothing in any text of a task or an epic', async () => {
  const project = boardProject();
  const hiding = (place) => `Fine <!-- ${place} -->${inTags(place)}`;
  const entry = (reason, actor) => ({ at: '2026-01-01T00:00:00Z', actor, reason });
  project.writeEpic('ONE', {}, hiding('plan'));
  const fields = {
    ...asking(hiding('question')),
    title: hiding('title'),
    acceptance: [{ id: 'AC-1', text: hiding('condition'), done: false }],
    history: [entry(hiding('note'), 'human'), ...Array(200).fill(entry('Working', 'ai'))],
  };
  project.writeTask(1, fields, hiding('body'));
  const board = await mount(project, { columns: 100, rows: 40 });
  const onBoard = [await board.press(KEYS.enter), await board.press('G'), await board.press('3')].join();
  const printed = (await project.text('show', 1)) + (await project.text('epic', 'show', 'ONE'));
  for (const place of ['plan', 'question', 'title', 'condition', 'note', 'body'])
    for (const text of [onBoard, printed]) expect(text).toContain(`Fine <!-- ${place} -->‹hidden: ${place}›`);
});
