import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { formatBlock } from '../../../source/format/frontmatter/format.ts';
import { listTexts } from '../../../source/format/list-texts.ts';
import { readBoard } from '../../../source/operations/reading/lists.ts';
import { searchTasks } from '../../../source/operations/reading/search.ts';
import { boardProject } from '../../helpers/project.ts';

const AT = '2026-10-17T00:48:47Z';

async function matches(project, query) {
  return (await searchTasks(await readBoard(project.root), query)).map(({ match }) => match);
}

test.each([
  ['Résumé upload fails', 'fails upload'],
  ['Résumé upload fails', 'resume'],
  ['Resume upload fails', 'RÉSUMÉ'],
  ['Re\u0301sume\u0301', 'résumé'],
  ['Straße in Łódź', 'lodz strasse'],
  ['İstanbul ΟΔΟΣ', 'istanbul οδός'],
  ['ﾊﾞｸﾞを直す', 'バグ'],
  ['버그 수정', '수정 버그'],
])('"%s" is found by "%s"', async (title, query) => {
  const project = boardProject();
  project.writeTask(1, { title });
  project.writeTask(2, { title: 'Another upload, ハク' });
  expect(await matches(project, query)).toEqual([title]);
});

test('the words may be in different places, and the line with most of them is shown', async () => {
  const project = boardProject();
  project.writeTask(1, { title: 'Upload', history: [{ at: AT, reason: 'First\nFails on Safari' }] }, 'It fails.');
  expect(await matches(project, 'safari upload fails')).toEqual(['Fails on Safari']);
  expect(await matches(project, 'upload chrome')).toEqual([]);
});

test.each([
  ['plain', 'Uses the cache', 'Uses the cache'],
  ['commented', 'Uses the cache # not this', 'Uses the cache'],
  ['quoted', '"Note:\\nthe \\"cache\\""', 'the "cache"'],
  ['escaped', '"the \\u0063ache"', 'the cache'],
  ['literal', '|-\n      One\n\n      the cache', 'the cache'],
  ['folded', 'Uses the\n      cache now', 'Uses the cache now'],
])('a %s note is read as YAML reads it, and other keys are not searched', async (_, typed, line) => {
  const project = boardProject();
  const item = (reason) => `  - at: ${AT}\n    by: cache\n    reason: ${reason}\n`;
  project.write('tasks/1/TASK.md', `---\ntitle: One\nhistory:\n${item(typed)}---\n`);
  project.write('tasks/2/TASK.md', `---\ntitle: Two\nmine:\n${item(typed)}history:\n${item('No')}---\n`);
  expect(await matches(project, 'cache')).toEqual([line]);
});

test('the short cut gives what a parser gives, or nothing', () => {
  const piece = fc.constantFrom(...'a é 注 " \\ # : - | [ null reason:'.split(' '), ' ', '  ', '\n', '\t', '\u00a0');
  let taken = 0;
  const property = fc.property(fc.array(fc.string({ unit: piece, minLength: 1 }), { maxLength: 2 }), (reasons) => {
    const yaml = formatBlock({ title: 'T', history: reasons.map((reason) => ({ at: AT, reason })) }, '', {});
    const texts = listTexts(yaml, { history: ['reason'] });
    if (texts) expect(texts).toEqual(parse(yaml).history.map(({ reason }) => reason));
    taken += texts ? 1 : 0;
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
  expect(taken).toBeGreaterThan(500);
});
