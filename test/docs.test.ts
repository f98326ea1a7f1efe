import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY } from './helpers/project.ts';

const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...fs.readdirSync(path.join(REPOSITORY, 'docs')).map((name) => `docs/${name}`),
].filter((file) => file.endsWith('.md'));
const read = (file) => fs.readFileSync(path.resolve(REPOSITORY, file), 'utf8');
const anchorsOf = (file) =>
  [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
    const target = path.join(REPOSITORY, file ? path.join(path.dirname(page), file) : page);
    return !fs.existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the files that the architecture page names exist', () => {
  const named = [...read('docs/architecture.md').matchAll(/`([\w/-]+(?:\.tsx?|\.[cm]js|\/))`/g)].map(
    ([, name]) => name,
  );
  const present = ['source', 'scripts', 'test'].flatMap((top) =>
    fs.readdirSync(path.join(REPOSITORY, top), { recursive: true }).map((file) => `/${top}/${file}`),
  );
  const isPresent = (name) =>
    present.some((file) => (name.endsWith('/') ? file.includes(`/${name}`) : file.endsWith(`/${name}`)));
  expect(named.length).toBeGreaterThan(50);
  expect(named.filter((name) => !isPresent(name))).toEqual([]);
});
