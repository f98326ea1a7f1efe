// A scratch project, and the built command run in it.
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';

export const REPOSITORY = path.resolve(import.meta.dirname, '../..');
export const COMMAND = path.join(REPOSITORY, 'dist/agboard.cjs');
export const PROJECT_ID = '0123456789abcdef0123456789abcdef';
export const PERSON = ['--actor', 'human'];
/** Options for a test that takes over about 5 s. It runs with the stress tests. */
export const SLOW = { tags: 'slow' };

export function scratchFolder() {
  return fs.mkdtempSync(path.join(process.env.TEST_SCRATCH, 'folder-'));
}

export function writeFile(file, content) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
}

/** Frontmatter from an object: JSON values are valid YAML. */
export function markdown(fields, body = '') {
  const lines = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  return `---\n${lines.join('')}---\n${body && `\n${body}\n`}`;
}

/** A folder without a board. Commands run without a terminal, so the actor is `ai` unless PERSON is passed. */
export function emptyProject(folder = scratchFolder()) {
  const root = path.join(folder, '.agboard');
  const env = { AGBOARD_HOME: path.join(scratchFolder(), 'agboard') };

  /** The process itself. It never rejects, and is killed when the test ends. */
  const run = (args, options = {}) => {
    const child = execa(process.execPath, [COMMAND, ...args.map(String)], {
      cwd: folder,
      reject: false,
      ...(options.input === undefined && { stdin: 'ignore' }),
      ...options,
      env: { ...env, ...options.env },
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    return child;
  };

  const project = {
    folder,
    root,
    env,
    run,
    /** The JSON of a command that must succeed. */
    async json(...args) {
      const { stdout, stderr, exitCode } = await run([...args, '--json']);
      expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
      return JSON.parse(stdout);
    },
    /** The text of a command that must succeed. */
    async text(...args) {
      const { stdout, stderr, exitCode } = await run(args);
      expect(exitCode, stderr).toBe(0);
      return stdout;
    },
    /** The error of a command that must fail, with its `exitCode`. */
    async error(...args) {
      const { stdout, stderr, exitCode } = await run([...args, '--json']);
      expect(stdout).toBe('');
      return { ...JSON.parse(stderr).error, exitCode };
    },
    read: (file) => fs.readFileSync(path.join(root, file), 'utf8'),
    write: (file, content) => writeFile(path.join(root, file), content),
    readTask: (id) => project.read(`tasks/${id}/TASK.md`),
    writeTask: (id, fields = {}, body = '') =>
      project.write(`tasks/${id}/TASK.md`, markdown({ title: `Task ${id}`, ...fields }, body)),
    writeEpic: (id, fields = {}, body = '') => project.write(`epics/${id}/EPIC.md`, markdown(fields, body)),
    writeBoard: (fields = {}) =>
      project.write(
        'BOARD.md',
        markdown({ formatVersion: 1, id: PROJECT_ID, name: 'shop', createdAt: '2026-10-10T22:59:43Z', ...fields }),
      ),
  };
  return project;
}

/** A folder with an empty board, written directly because that is much quicker than `init`. */
export function boardProject(fields = {}) {
  const project = emptyProject();
  project.writeBoard(fields);
  return project;
}

/** For calling operations in the test's own process. */
export function sessionOf(project, kind = 'human', name = 'tester') {
  return { root: project.root, actor: { kind, name, isNamed: true } };
}
