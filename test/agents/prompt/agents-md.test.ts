import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { boardProject, writeFile } from '../../helpers/project.ts';

const UNDEFINED = '(undefined)';
const MARKER = '\n\n[truncated: AGENTS.md exceeded 64KB limit]';

function promptProject() {
  const project = boardProject();
  project.write(
    'prompt.md',
    `{% if files.agents_md is defined %}{{ files.agents_md }}{% else %}${UNDEFINED}{% endif %}\n`,
  );
  const file = path.join(project.folder, 'AGENTS.md');
  async function render(args = [], options = {}) {
    const { stdout, stderr, exitCode } = await project.run(['prompt', '--json', ...args], options);
    expect(exitCode, stderr).toBe(0);
    return { prompt: JSON.parse(stdout).prompt, stderr };
  }
  return { ...project, file, render };
}

describe('where it is read', () => {
  test('in the working folder, as data', async () => {
    const { file, render } = promptProject();
    const text = 'Use <tabs> & {{ 1 + 1 }} {% endif %}.\n\t日本語\n';
    writeFile(file, text);
    expect(await render()).toEqual({ prompt: text, stderr: '' });
  });

  test('not in a parent, a subfolder or CLAUDE.md; and no file is no warning', async () => {
    const { folder, file, render } = promptProject();
    writeFile(file, 'parent');
    writeFile(path.join(folder, 'app/CLAUDE.md'), 'claude');
    writeFile(path.join(folder, 'app/lib/AGENTS.md'), 'child');
    expect(await render([], { cwd: path.join(folder, 'app') })).toEqual({ prompt: UNDEFINED, stderr: '' });
  });

  test('through a symbolic link', async () => {
    const { folder, file, render } = promptProject();
    writeFile(path.join(folder, 'docs/rules.md'), 'linked');
    fs.symlinkSync('docs/rules.md', file);
    expect(await render()).toEqual({ prompt: 'linked', stderr: '' });
  });

  test.each([
    ['a BOM and CRLF make no difference', '\ufeffone\r\ntwo\r\n', 'one\ntwo\n'],
    ['an empty file is defined', '', ''],
  ])('%s', async (_, content, prompt) => {
    const { file, render } = promptProject();
    writeFile(file, content);
    expect(await render()).toEqual({ prompt, stderr: '' });
  });
});

describe('the limit of 64 KB', () => {
  test('a file of exactly that size is whole', async () => {
    const { file, render } = promptProject();
    const text = `${'a'.repeat(65_532)}🙂`;
    writeFile(file, text);
    expect(await render()).toEqual({ prompt: text, stderr: '' });
  });

  test.each([
    ['one byte more', 65_536, 'b'],
    ['a two-byte character across it', 65_535, 'é'],
    ['a three-byte character across it', 65_534, '語 and more'],
    ['a four-byte character across it', 65_533, '🙂 and more'],
  ])('%s is cut, with a warning', async (_, kept, rest) => {
    const { file, render } = promptProject();
    writeFile(file, 'a'.repeat(kept) + rest);
    expect(await render()).toEqual({ prompt: 'a'.repeat(kept) + MARKER, stderr: expect.stringContaining('64KB') });
  });
});

test.each([
  ['Latin-1', (file) => writeFile(file, Buffer.from('café au lait', 'latin1')), 'not UTF-8'],
  ['UTF-16', (file) => writeFile(file, Buffer.from('\ufeffrules', 'utf16le')), 'not UTF-8'],
  ['ending in half a character', (file) => writeFile(file, Buffer.from('a語').subarray(0, 3)), 'not UTF-8'],
  ['a folder', (file) => fs.mkdirSync(file), "can't be read"],
  ['a link to itself', (file) => fs.symlinkSync(file, file), "can't be read"],
  ['a named pipe', (file) => execa('mkfifo', [file]), "can't be read"],
])('a file that is %s is undefined, with a warning', async (_, create, cause) => {
  const { file, render } = promptProject();
  await create(file);
  expect(await render()).toEqual({ prompt: UNDEFINED, stderr: expect.stringContaining(cause) });
});

describe('when it is read', () => {
  test('once for each --session, and every time without', async () => {
    const { file, render } = promptProject();
    writeFile(file, 'first');
    expect((await render(['--session', 'a/../one'])).prompt).toBe('first');
    writeFile(file, 'second');
    expect((await render(['--session', 'a/../one'])).prompt).toBe('first');
    expect((await render(['--session', 'two'])).prompt).toBe('second');
    expect((await render()).prompt).toBe('second');
    // A second read would warn.
    writeFile(file, Buffer.from([0xff]));
    expect(await render(['--session', 'a/../one'])).toEqual({ prompt: 'first', stderr: '' });
  });

  test('first calls that race agree', async () => {
    const { write, render } = promptProject();
    write('prompt.md', '{{ agent.name }}');
    const results = await Promise.all(['a', 'b', 'c'].map((name) => render(['--session', 'one', '--as', name])));
    expect(new Set(results.map(({ prompt }) => prompt)).size).toBe(1);
  });

  test('a rendering that is unused for 90 days is forgotten', async () => {
    const { root, render } = promptProject();
    await render(['--session', 'old']);
    const folder = path.join(root, '.local/prompts');
    const [old] = fs.readdirSync(folder);
    fs.utimesSync(path.join(folder, old), 0, 0);
    await render(['--session', 'new']);
    expect(fs.readdirSync(folder)).toEqual([expect.not.stringMatching(old)]);
  });

  test("a rendering that can't be kept is still printed, with a warning", async () => {
    const { write, render } = promptProject();
    write('.local', 'a file in the way');
    expect(await render(['--session', 'one'])).toEqual({
      prompt: UNDEFINED,
      stderr: expect.stringContaining('.local'),
    });
  });
});
