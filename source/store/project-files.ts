import fs from 'node:fs';
import path from 'node:path';
import { runGit } from '../git/run.ts';
import { tryOr } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';

/** For quoting in a board file, which is shared: a file outside the project, or one that git ignores, is not read. */
export async function readProjectFile(root: string, name: string): Promise<string | undefined> {
  try {
    const project = fs.realpathSync(path.dirname(root));
    const file = fs.realpathSync(path.resolve(project, name));
    const stats = fs.statSync(file);
    if (!file.startsWith(project + path.sep) || !stats.isFile() || stats.size > LIMITS.fileBytes) return undefined;
    return (await runGit(project, ['check-ignore', '--quiet', '--', file])).isOk
      ? undefined
      : fs.readFileSync(file, 'utf8');
  } catch {
    return undefined;
  }
}

// Guesses a project's check and setup from its files. A guess is one of the fixed texts here, and never a file's own.

type Suggestion = { check: string; setup: string };

/** A file that marks the kind of project, what it must hold, the check and the setup. The first that applies wins. */
type Sign = [file: string, holds: RegExp | null, check: string, setup?: string];

const PACKAGE_MANAGERS: Sign[] = [
  ['pnpm-lock.yaml', null, 'pnpm test', 'pnpm install --frozen-lockfile'],
  ['yarn.lock', null, 'yarn test', 'yarn install --frozen-lockfile'],
  ['bun.lock', null, 'bun run test', 'bun install --frozen-lockfile'],
  ['bun.lockb', null, 'bun run test', 'bun install --frozen-lockfile'],
  ['package-lock.json', null, 'npm test', 'npm ci'],
  ['package.json', /"(devD|d)ependencies"\s*:\s*\{\s*"/, 'npm test', 'npm install'],
  ['package.json', null, 'npm test'],
];

const OTHERS: Sign[] = [
  ['Cargo.toml', null, 'cargo test'],
  ['go.mod', null, 'go test ./...'],
  ['uv.lock', null, 'uv run pytest', 'uv sync'],
  ['poetry.lock', null, 'poetry run pytest', 'poetry install'],
  ['pyproject.toml', /pytest/, 'pytest'],
  ['pytest.ini', null, 'pytest'],
  ['.rspec', null, 'bundle exec rspec', 'bundle install'],
  ['Gemfile', null, 'bundle exec rake test', 'bundle install'],
  ['mix.exs', null, 'mix test', 'mix deps.get'],
  ['gradlew', null, './gradlew test'],
  ['pom.xml', null, 'mvn test'],
  ['Package.swift', null, 'swift test'],
  ['deno.json', null, 'deno test'],
  ['Makefile', /^test\s*:/m, 'make test'],
  ['Makefile', /^check\s*:/m, 'make check'],
];

/** `npm init` writes a test script that only fails. */
const TEST_SCRIPT = /"test"\s*:\s*"(?!echo \\"Error: no test)/;

export function suggestCommands(folder: string): Suggestion {
  const applies = ([name, holds]: Sign): boolean => {
    const file = path.join(folder, name);
    return tryOr(() => fs.statSync(file).isFile() && (holds?.test(fs.readFileSync(file, 'utf8')) ?? true), false);
  };
  const node = PACKAGE_MANAGERS.find(applies);
  const tested = applies(['package.json', TEST_SCRIPT, '']) ? node : OTHERS.find(applies);
  return { check: tested?.[2] ?? '', setup: (tested ?? node)?.[3] ?? '' };
}
