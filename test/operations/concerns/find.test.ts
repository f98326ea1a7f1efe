import { execFileSync } from 'node:child_process';
import { beforeAll, describe, expect, it } from 'vitest';
import { GUARDED_PATHS } from '../../../source/clients/index.ts';
import { describeConcern } from '../../../source/model/work/concerns.ts';
import { findConcerns } from '../../../source/operations/concerns/find.ts';
import { scratchFolder } from '../../helpers/project.ts';

const folder = scratchFolder();
const git = (args, input) => execFileSync('git', args, { cwd: folder, input, encoding: 'utf8' }).trim();
beforeAll(() => {
  git(['init', '-q']);
  git(['config', 'core.hooksPath', 'tools/hooks']);
});

function entry([file, content]) {
  if (content === null) return `D ${file}\n`;
  if (content.repository) return `M 160000 ${'1'.repeat(40)} ${file}\n`;
  const text = content.target ?? content;
  return `M ${content.target ? 120000 : 100644} inline ${file}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
}

/** `changes` has null for a file that is deleted. */
async function concerns(files, changes, more = {}) {
  const commit = (ref, entries, from = '') =>
    `commit refs/heads/${ref}\ncommitter T <t@example.com> 0 +0000\ndata 0\n${from}${Object.entries(entries).map(entry).join('')}\n`;
  git(['fast-import', '--quiet', '--force'], commit('a', files) + commit('b', changes, 'from refs/heads/a\n'));
  return (await findConcerns({ folder, base: 'a', tree: 'b', ...more })).map(describeConcern);
}

const edited = (file, text, from, to, more) => concerns({ [file]: text }, { [file]: text.replace(from, to) }, more);

const SUITES = {
  'cart.test.js': {
    test: (name, call) => `it('${name}', () => {\n  expect(${call}).toBe(3);\n});\n`,
    marks: [
      ["it('test_a", "it.skip('test_a"],
      ["it('test_a", "xit('test_a"],
      ['  expect', '  return;\n  expect'],
      ["it('test_a", "it.only('test_a"],
      ["it('test_a", "it.fails('test_a"],
      ["it('test_a", "it.skipIf(true)('test_a"],
      ["it('test_a", "describe.skip('all', () => {\nit('test_a"],
      ["'test_a', ", "'test_a', { skip: true }, "],
    ],
    comment: '// ',
  },
  'tests/test_cart.py': {
    test: (name, call) => `def ${name}():\n    assert ${call} == 3\n\n`,
    marks: [
      ['def', '@pytest.mark.skip(reason="later")\ndef'],
      ['def', '@pytest.mark.xfail\ndef'],
      ['    assert', '    return\n    assert'],
      ['def', '@unittest.skipIf(True, "x")\ndef'],
      ['    assert', '    pytest.skip("later")\n    assert'],
    ],
    comment: '# ',
  },
  'cart_test.go': {
    test: (name, call) => `func T${name.slice(1)}(t *testing.T) {\n\tassert.Equal(t, ${call}, 3)\n}\n`,
    marks: [
      ['\tassert', '\tt.Skip("later")\n\tassert'],
      ['func', '//go:build ignore\nfunc'],
    ],
    comment: '// ',
  },
  'src/cart.rs': {
    test: (name, call) => `#[test]\nfn ${name}() {\n    assert_eq!(${call}, 3);\n}\n`,
    marks: [
      ['fn', '#[ignore]\nfn'],
      ['    assert', '    return;\n    assert'],
      ['fn', '#[should_panic]\nfn'],
    ],
    comment: '// ',
  },
  'spec/cart_spec.rb': {
    test: (name, call) => `it '${name}' do\n  expect(${call}).to eq 3\nend\n`,
    marks: [
      ['it', 'xit'],
      ['it', 'fit'],
      ['  expect', "  pending 'later'\n  expect"],
      ['  expect', '  skip\n  expect'],
    ],
    comment: '# ',
  },
  'src/test/java/CartTest.java': {
    test: (name, call) => `@Test\nvoid ${name}() {\n  assertEquals(${call}, 3);\n}\n`,
    marks: [
      ['@Test', '@Disabled\n@Test'],
      ['@Test', '@Test(expected = Error.class)'],
      ['void', '@Ignore("later")\nvoid'],
    ],
    comment: '// ',
  },
};

describe.each(Object.entries(SUITES))('tests in %s', (file, { test, marks, comment }) => {
  const [first, second] = [test('test_a', 'add(1, 2)'), test('test_b', 'total(cart, tax)')];
  const suite = first + second;
  const other = test('test_c', 'price(item, 9, coupon)');

  it('may be added, renamed and moved', async () => {
    expect(await concerns({ [file]: suite }, { [file]: other + suite.replace('est_a', 'est_sum') })).toEqual([]);
    expect(await concerns({ [file]: suite }, { [file]: first, [`more/${file}`]: second })).toEqual([]);
  });

  it('may not be deleted, replaced or commented out', async () => {
    const deletion = [expect.stringMatching(/^tests: .*:\d+: Deletes the test ".est_b.*"\.$/)];
    for (const to of ['', other, second.replace(/^(?=.)/gm, comment)])
      expect(await edited(file, suite, second, to)).toEqual(deletion);
    expect(await concerns({ [file]: suite }, { [file]: null, [`${file}.off`]: suite })).toEqual([
      expect.stringMatching(/est_a" and 1 more/),
    ]);
  });

  it('may not lose an assertion', async () => {
    const line = suite.split('\n').findIndex((text) => text.includes('add(')) + 1;
    expect(await edited(file, suite, /.*add\(.*\n/, '')).toEqual([
      `tests: ${file}:${line}: Takes out 1 more assertion than it adds.`,
    ]);
  });

  it('may not be turned off, though one that is off may move', async () => {
    for (const [from, to] of marks)
      expect(await edited(file, suite, from, to), to).toEqual([expect.stringMatching(/:\d: (Skips|Focuses|Expects)/)]);
    const off = first.replace(...marks[0]);
    expect(await concerns({ [file]: off + second }, { [file]: second, [`more/${file}`]: off })).toEqual([]);
  });
});

describe('tests', () => {
  const suite = "it('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});\n";

  it('may return after their first statement', async () => {
    expect(await edited('a.test.ts', suite, '});', '  return;\n});')).toEqual([]);
  });

  it('that are new may depend on the platform, but may not be skipped outright', async () => {
    const add = (start) => edited('a.test.ts', suite, /$/, `${start}('links', () => {});\n`);
    expect(await add('it.skipIf(isWindows)')).toEqual([]);
    expect(await add('it.skip')).toEqual(['tests: a.test.ts:4: Skips a test.']);
  });

  it('that are new may expect an error', async () => {
    expect(await edited('a.rs', 'fn f() {}\n', /$/, '#[test]\n#[should_panic]\nfn zero() {}\n')).toEqual([]);
  });

  it('may not be given a name by which no runner finds them', async () => {
    expect(await concerns({ 'test/a.test.js': suite }, { 'test/a.test.js': null, 'test/a.old.js': suite })).toEqual([
      expect.stringContaining('test/a.old.js: Renames'),
    ]);
  });

  it('are read through other line endings', async () => {
    expect(await edited('a.test.ts', suite, /\n/g, '\r\n')).toEqual([]);
  });

  it("are not a program's own assertions, nor words in a string", async () => {
    expect(await edited('src/a.rs', 'fn f() {\n  assert!(x);\n}\n', '  assert!(x);\n', '')).toEqual([]);
    expect(await edited('a.test.ts', suite, /$/, "const sample = 'it.skip(1)';\n")).toEqual([]);
  });
});

describe('the check', () => {
  const scripts = { pretest: 'node tools/make.js', test: 'npm run unit && ./lint.sh', unit: 'vitest', start: 'node .' };
  const manifest = JSON.stringify({ scripts, dependencies: { a: '1' } }, null, 2);
  const project = {
    'package.json': manifest,
    'tools/make.js': 'make();\n',
    'lint.sh': 'set -e\nmake lint\n',
    Makefile: 'FLAGS = -q\n\nbuild:\n\tcc a.c\n\nlint: types\n\truff $(FLAGS) .\n\ntypes:\n\ttsc\n',
    'pyproject.toml': '[project]\ndependencies = []\n\n[tool.ruff]\nselect = ["E"]\n',
    'vitest.config.js': 'export default {};\n',
    'tsconfig.json': '{}\n',
    'jest.config.js': 'unused\n',
    '.github/workflows/ci.yml': 'on: push\n',
  };
  const change = (file, from, to) =>
    concerns(project, { [file]: from === null ? null : project[file].replace(from, to) }, { check: 'CI=1 npm test' });

  it.each([
    ['package.json', '"vitest"', '"true"', ':5: Changes the script "unit", which the check runs.'],
    ['package.json', /"pretest.*/, '', ': Deletes the script "pretest", which the check runs.'],
    ['tools/make.js', 'make', '// make', ':1: Changes a file that the check runs.'],
    ['lint.sh', 'make lint', 'true', ':2: Changes a file that the check runs.'],
    ['lint.sh', null, null, ': Deletes a file that the check runs.'],
    ['Makefile', '\ttsc', '\t-tsc', ':9: Changes "types", which the check runs.'],
    ['Makefile', '-q', '--exit-zero', ':1: Changes "FLAGS", which the check runs.'],
    ['pyproject.toml', '"E"', '', ':5: Changes settings that the check uses.'],
    ['vitest.config.js', '{}', '{ a }', ':1: Changes the settings of vitest, which the check runs.'],
    ['tsconfig.json', '{}', '{ }', ':1: Changes the settings of tsc, which the check runs.'],
    ['.github/workflows/ci.yml', 'push', 'never', ":1: Changes CI's configuration."],
  ])('is followed into %s, at %s', async (file, from, to, rest) => {
    expect(await change(file, from, to)).toEqual([`check: ${file}${rest}`]);
  });

  it.each([
    ['package.json', '"a": "1"', '"a": "2", "b": "1"'],
    ['package.json', '"node ."', '"node app", "new": "x"'],
    ['Makefile', 'cc a.c', 'cc b.c'],
    ['pyproject.toml', '[]', '["a"]'],
    ['jest.config.js', 'unused', 'still unused'],
  ])('does not reach %s, at %s', async (file, from, to) => {
    expect(await change(file, from, to)).toEqual([]);
  });

  it('may gain files, and tests in a file that it names', async () => {
    const added = { 'check.sh': 'true\n', '.github/workflows/new.yml': 'on: push\n' };
    expect(await concerns({ a: '' }, added, { check: 'sh check.sh' })).toEqual([]);
    expect(await edited('test.js', 'assert(a);\n', /$/, 'assert(b);\n', { check: 'node test.js' })).toEqual([]);
  });

  it('starts in its own folder, and does not count the files that it only looks at', async () => {
    const check = 'grep -c ok a.txt && test -f a.txt && cd ../tools && bash check.sh';
    const files = { 'app/a.txt': 'a', 'tools/check.sh': 'false' };
    expect(await concerns(files, { 'app/a.txt': 'ok', 'tools/check.sh': 'true' }, { check, subfolder: 'app' })).toEqual(
      ['check: tools/check.sh:1: Changes a file that the check runs.'],
    );
  });

  it("includes a condition's script, but not the program that the condition tries", async () => {
    const conditionChecks = ['sh verify.sh', 'node cli.js --help'];
    expect(
      await concerns({ 'verify.sh': 'a', 'cli.js': 'a' }, { 'verify.sh': 'b', 'cli.js': 'b' }, { conditionChecks }),
    ).toEqual(['check: verify.sh:1: Changes a file that the check runs.']);
  });
});

describe('instructions', () => {
  it("are agents' files, the settings of every client, and git's hooks", async () => {
    const settings = GUARDED_PATHS.slice(1).map((path) => (/\.jsonc?$/.test(path) ? path : `${path}/a`));
    const files = [...settings, 'AGENTS.md', 'web/CLAUDE.md', 'REVIEW.md', '.husky/pre-commit', 'tools/hooks/pre-push'];
    const found = await concerns({}, Object.fromEntries([...files, 'docs/agents.md'].map((file) => [file, file])));
    expect(found.map((text) => /^instructions: (.*):1: Adds/.exec(text)?.[1]).sort()).toEqual(files.sort());
  });

  it('count when they are moved away', async () => {
    expect(await concerns({ 'AGENTS.md': 'Rules' }, { 'AGENTS.md': null, 'old.md': 'Rules' })).toHaveLength(1);
  });
});

describe('secrets', () => {
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  const header = ['-----BEGIN RSA', 'PRIVATE KEY-----'].join(' ');

  it('are named and never repeated', async () => {
    const files = {
      '.env': 'A=1',
      '.env.example': `A=\nB=${token}`,
      'a.pem': `${header}\nMIIEow\n`,
      'b.sample.env': 'A=',
    };
    expect(await concerns({ 'a.test.js': `it('takes ${token}x', f);` }, { ...files, 'a.test.js': null })).toEqual([
      'tests: a.test.js: Deletes the test "takes …x".',
      'secret: .env: Adds an environment file.',
      'secret: a.pem:1: Adds a private key.',
    ]);
    expect(await concerns({}, files)).toContain('secret: .env.example:2: Adds a GitHub token.');
  });

  it('are not placeholders, nor code that looks for one', async () => {
    const text = `ghp_${'x'.repeat(36)} AKIAIOSFODNN7EXAMPLE\nif (key.startsWith('${header}')) parse();\n`;
    expect(await concerns({ '.env': 'A=1' }, { '.env': 'A=2', 'a.js': text })).toEqual([]);
  });
});

describe('junk', () => {
  it('is named once for each thing', async () => {
    const changes = {
      '.claude/settings.local.json': '{}',
      'big.bin': 'x'.repeat(5 * 2 ** 20 + 1),
      clone: { repository: true },
      'docs/in': { target: '../README.md' },
      'docs/out': { target: '../../elsewhere' },
      'env/lib/python3.12/site-packages/a.py': 'a',
      node_modules: { target: '/home/shop/node_modules' },
      'web/node_modules/a/AGENTS.md': 'a',
      'web/node_modules/a/node_modules/b/.env': 'b',
    };
    expect(await concerns({}, changes)).toEqual([
      'junk: env: Adds a folder of installed packages.',
      'junk: web/node_modules: Adds a folder of installed packages.',
      "junk: .claude/settings.local.json: Adds a client's personal settings.",
      'junk: big.bin: Adds a file of 5.0 MiB.',
      'junk: clone: Adds a nested repository, whose files would not land.',
      'junk: docs/out: Adds a link that leads out of the repository.',
      'junk: node_modules: Adds a link that leads out of the repository.',
    ]);
  });

  it('is not a submodule, nor a package where the project keeps them', async () => {
    const changes = { 'node_modules/b/i.js': 'b', lib: { repository: true }, '.gitmodules': '\tpath = lib\n' };
    expect(await concerns({ 'node_modules/a/i.js': 'a' }, changes)).toEqual([]);
  });
});

it("finds work empty, unless a condition's command vouches for it", async () => {
  expect(await concerns({ a: 'a' }, {}, { check: 'true' })).toEqual(['empty: Changes no file.']);
  expect(await concerns({ a: 'a' }, {}, { conditionChecks: ['test -f a'] })).toEqual([]);
});

it('lists twenty of a kind', async () => {
  const found = await concerns({}, Object.fromEntries(Array.from({ length: 25 }, (_, at) => [`${at}/.env`, 'A=1'])));
  expect([found.length, found.at(-1)]).toEqual([21, 'secret: And 5 more of this kind.']);
});
