// Changes to the check itself: what it runs, the settings of its tools, and CI's configuration.
import { posix } from 'node:path';
import type { Concern } from '../../model/work/concerns.ts';
import { concern, type FileChange, lineAt, lineSince } from './change.ts';
import { jsonKey, MAKEFILES, makeRules, type Reach } from './check-reach.ts';
import { hasTests } from './tests.ts';

const CI =
  /^(\.(github|gitea|forgejo)\/(workflows|actions)\/|\.(circleci|buildkite|woodpecker|ci)\/|(\.(gitlab-ci|travis|drone|woodpecker|cirrus)|(azure|bitbucket)-pipelines|\.?appveyor)\.ya?ml$|Jenkinsfile$)/;

/** For each tool, the names of the files that hold nothing but its settings. */
const OWN_SETTINGS: Record<string, RegExp> = {
  vitest: /^vitest\.(config|workspace)\./,
  jest: /^jest\.config\./,
  mocha: /^\.mocharc/,
  ava: /^ava\.config\./,
  playwright: /^playwright\.config\./,
  cypress: /^cypress\.config\./,
  c8: /^\.(c8|nyc)rc/,
  nyc: /^\.nycrc/,
  eslint: /^(eslint\.config\.|\.eslint(rc|ignore))/,
  biome: /^biome\.jsonc?$/,
  prettier: /^(prettier\.config\.|\.prettier(rc|ignore))/,
  tsc: /^tsconfig.*\.json$/,
  pytest: /^(pytest\.ini|\.coveragerc)$/,
  tox: /^tox\.ini$/,
  nox: /^noxfile\.py$/,
  ruff: /^\.?ruff\.toml$/,
  mypy: /^\.?mypy\.ini$/,
  flake8: /^\.flake8$/,
  pyright: /^pyrightconfig\.json$/,
  'golangci-lint': /^\.golangci\./,
  clippy: /^\.?clippy\.toml$/,
  nextest: /^nextest\.toml$/,
  rspec: /^\.rspec$/,
  rake: /^(Rakefile|\.rspec)$/,
  rubocop: /^\.rubocop.*\.yml$/,
};

/** The lines of a file that are settings of these tools. Such a file also lists dependencies, which may change. */
function sharedSettings(name: string, text: string, tools: string[]): string[] {
  const uses = (...names: string[]): boolean => names.some((each) => tools.includes(each));
  const lines = (pattern: RegExp): string[] => text.match(pattern)?.flatMap((part) => part.split('\n')) ?? [];
  if (name === 'package.json')
    return tools
      .filter((tool) => tool in OWN_SETTINGS)
      .map((tool) => JSON.stringify(jsonKey(text, tool === 'eslint' ? 'eslintConfig' : tool)));
  if (/^(pyproject\.toml|setup\.cfg|tox\.ini)$/.test(name)) {
    const sections = text.split(/^(?=\[)/m).filter((section) => {
      const tool = /^\[+(?:tool[.:])?(\w+)/.exec(section)?.[1] ?? '';
      return tool === 'coverage' ? uses('pytest', tool) : Object.hasOwn(OWN_SETTINGS, tool) && uses(tool);
    });
    return sections.flatMap((section) => section.split('\n'));
  }
  if (name.startsWith('vite.config.') && uses('vitest')) return lines(/^( +)test: \{(.*\},?$|[\s\S]*?^\1\})/gm);
  if (name === 'Cargo.toml' && uses('cargo'))
    return lines(/^(autotests|test|doctest|harness) *= *false|^\[(workspace\.)?lints.*(\n[^[\n].*)*/gm);
  if (name === 'pom.xml' && uses('mvn', 'mvnw'))
    return lines(/<(skip\w*|maven\.test\.\w+|testFailureIgnore)>.*|<(ex|in)cludes>[\s\S]*?<\/(ex|in)cludes>/g);
  if (name.startsWith('build.gradle') && uses('gradle', 'gradlew'))
    return lines(/^(tasks\b.*)?\b[tT]est\b.*(\{$[\s\S]*?^\}|enabled.*)/gm);
  return [];
}

function firstDifference(file: FileChange, before: string[], after: string[]): number | null {
  const [earlier, later] = [new Set(before), new Set(after)];
  const added = after.find((line) => !earlier.has(line));
  const removed = before.find((line) => !later.has(line));
  const at = (added === undefined ? file.before : file.after)?.text.split('\n').indexOf(added ?? removed ?? '') ?? -1;
  if (at < 0) return null;
  return added === undefined ? lineSince(file, at + 1) : at + 1;
}

export function checkConcerns(file: FileChange, reach: Reach): Concern[] {
  const { before, after } = file;
  if (!before) return [];
  const name = posix.basename(before.path);
  const isGone = after?.path !== before.path;
  const later = isGone ? '' : after.text;
  const whole = (what: string): Concern[] => {
    const line = isGone ? null : firstDifference(file, before.text.split('\n'), later.split('\n'));
    return [concern('check', file.path, `${isGone ? (after ? 'Moves' : 'Deletes') : 'Changes'} ${what}.`, line)];
  };
  if (CI.test(before.path)) return whole("CI's configuration");
  // Tests may be added to a file that the check names, and the rules for tests watch the rest.
  if (reach.files.has(before.path) && !hasTests(file)) return whole('a file that the check runs');
  const tools = [...reach.words];
  const owner = Object.keys(OWN_SETTINGS).find((tool) => reach.words.has(tool) && OWN_SETTINGS[tool]?.test(name));
  if (owner) return whole(`the settings of ${owner}, which the check runs`);

  const concerns: Concern[] = [];
  const compare = (what: string, was: unknown, is: unknown, at: number): void => {
    if (was === undefined || was === is) return;
    const text = `${is === undefined ? 'Deletes' : 'Changes'} ${what}, which the check runs.`;
    concerns.push(concern('check', file.path, text, at < 0 ? null : lineAt(later, at)));
  };
  if (name === 'package.json') {
    const [was, is] = [jsonKey(before.text, 'scripts'), jsonKey(later, 'scripts')];
    for (const script of reach.packageScripts)
      compare(
        `the script "${script}"`,
        was[script],
        is[script],
        later.indexOf(`"${script}"`, later.indexOf('"scripts"')),
      );
  }
  if (MAKEFILES.includes(name)) {
    const [was, is] = [makeRules(before.text), makeRules(later)];
    for (const target of reach.targets) {
      const start = is.get(target)?.split(/[:=]/)[0];
      const at = start ? `\n${later}`.search(new RegExp(`\n${start.replace(/\W/g, '\\$&')}[:=]`)) : -1;
      compare(target ? `"${target}"` : 'the default target', was.get(target), is.get(target), at);
    }
  }
  const [was, is] = [before.text, later].map((text) =>
    sharedSettings(name, text, tools).filter((line) => !/^\s*(#|$)/.test(line)),
  ) as [string[], string[]];
  if (was.join('\n') !== is.join('\n'))
    concerns.push(concern('check', file.path, 'Changes settings that the check uses.', firstDifference(file, was, is)));
  return concerns;
}
