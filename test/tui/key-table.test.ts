import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { keySections, worksIn } from '../../source/tui/keys/binding.ts';
import { KEY_TABLE } from '../../source/tui/keys/key-table.ts';
import { DETAIL, FILTER, FORM, HELP, MENU, STRAY } from '../../source/tui/state/focus.ts';
import { VIEWS } from '../../source/tui/views/index.ts';
import { REPOSITORY } from '../helpers/project.ts';

const PAGE = path.join(REPOSITORY, 'docs/keys.md');
const KEY_LIST = /(?<=<!-- keys.*-->\n)[\s\S]*(?=<!-- end of keys -->)/;

// After a change to the table, `npx vitest run test/tui/key-table.test.ts --update` rewrites the page.
test('docs/keys.md lists the keys of the table', async () => {
  const sections = keySections(KEY_TABLE).map(({ title, rows }) => {
    const lines = rows.map(({ keys, help }) => `| \`${keys}\` | ${help} |\n`);
    return `\n## ${title}\n\n| Keys | Action |\n| --- | --- |\n${lines.join('')}`;
  });
  const page = fs.readFileSync(PAGE, 'utf8');
  expect(page).toMatch(KEY_LIST);
  const wanted = page.replace(KEY_LIST, () => `${sections.join('')}\n`);
  await expect(wanted).toMatchFileSnapshot(PAGE);
});

test('no binding is hidden by an earlier one that always applies', () => {
  const taken = new Set();
  const panes = [DETAIL, FILTER, FORM, HELP, MENU, STRAY, ...VIEWS.flatMap((view) => view.panes)];
  for (const binding of KEY_TABLE.flatMap(({ bindings }) => bindings)) {
    const { keys, when } = binding;
    const on = panes.filter((pane) => worksIn(binding, pane)).map(({ name }) => name);
    const places = keys.flatMap((key) => on.map((focus) => `${key} on ${focus}`));
    expect(places.filter((place) => taken.has(place))).toEqual([]);
    if (!when) for (const place of places) taken.add(place);
  }
});
