// Tests that a change deletes, turns off or hollows out. All its files count together, so that tests may move.
import type { Concern } from '../../model/work/concerns.ts';
import { shorten } from '../../text/length.ts';
import { concern, type FileChange, lineSince, type Version } from './change.ts';
import { testFormsOf } from './test-forms.ts';

const MARKS = {
  focus: 'Focuses on a test, so that the others do not run.',
  expectFailure: 'Expects a test to fail.',
  expectError: 'Expects a test to fail.',
  skip: 'Skips a test.',
  skipIf: 'Skips a test.',
};
const MARK_KINDS = Object.keys(MARKS) as Array<keyof typeof MARKS>;

/** `body` runs up to the next test. */
type Test = { file: FileChange; name: string; line: number; body: string };
type Mark = { file: FileChange; kind: keyof typeof MARKS; line: number; text: string; test: Test | undefined };
type Reading = { tests: Test[]; marks: Mark[]; assertions: Array<{ line: number; text: string }> };

/** Longer lines are data, and would make the patterns slow. */
const LINE_LENGTH = 400;
/** The share of a test's phrases that another must have to count as the same test under a new name. */
const LIKENESS = 0.5;
const IN_EVERY_TEST = /^(t|it|test(ing)?|func|def|fn|void|do|end|async|expect|assert\w*|to(Be|Equal)?|eq(ual)?)$/i;
/** Runners skip other files, even in a folder of tests. */
const FOUND_BY_NAME = /(test|spec)[^/]*\.(py|rb|java|[cm]?[jt]sx?)$/i;
const NAME_BELOW = /\b(?:fn|void|fun) +(\w+|`.*`)|(?:^|\)\()['"`](.*)['"`],(?:$| (?:async|\())/m;
/** A test's body while its first statement is being read. An annotation may stand above its function. */
const OPENING = /^((@|#\[).*\n)?.*\n.*\n$/;

function read(file: FileChange, version: Version | undefined): Reading {
  const reading: Reading = { tests: [], marks: [], assertions: [] };
  const forms = version && testFormsOf(version.path);
  if (!forms) return reading;
  const code = version.text.replace(forms.comment, (comment) => comment.replace(/.+/g, ''));
  const lines = code.split('\n').map((line) => line.trim().slice(0, LINE_LENGTH));
  // Rust keeps its tests beside the code, whose own assertions are no tests.
  let isInTests = !version.path.endsWith('.rs') || /(^|\/)tests?[/.]/.test(version.path);
  let above: Mark[] = [];
  for (const [at, text] of lines.entries()) {
    const line = at + 1;
    const start = forms.test.exec(text);
    if (start) {
      const below = start[1] === undefined ? NAME_BELOW.exec(lines.slice(at, at + 40).join('\n')) : undefined;
      reading.tests.push({ file, line, name: start[1] ?? below?.[1] ?? below?.[2] ?? text, body: '' });
      for (const mark of above) mark.test = reading.tests.at(-1);
      above = [];
    }
    const test = reading.tests.at(-1);
    if (test) test.body += `${text}\n`;
    isInTests ||= test !== undefined;
    if (isInTests) for (const _ of text.match(forms.assertion) ?? []) reading.assertions.push({ line, text });
    const isCutShort = /^return;?$/.test(text) && OPENING.test(test?.body ?? '');
    const kind = isCutShort ? 'skipIf' : MARK_KINDS.find((each) => forms[each]?.test(text));
    if (!kind) continue;
    const mark = { file, kind, line, text, test };
    reading.marks.push(mark);
    // An annotation or a group stands above its test, unless it is between `@Test` and the function.
    if (!start && /^(@|#\[|describe|suite)/.test(text) && !/^(@|#\[).*\n.*\n$/.test(test?.body ?? '')) above.push(mark);
  }
  return reading;
}

export const hasTests = (file: FileChange): boolean => read(file, file.before).assertions.length > 0;

/** Those of `items` that are left when each of `others` has cancelled one with the same key. */
function without<T>(items: T[], others: T[], keyOf: (item: T) => string): T[] {
  const counts = new Map<string, number>();
  for (const other of others) counts.set(keyOf(other), (counts.get(keyOf(other)) ?? 0) + 1);
  return items.filter((item) => {
    const left = counts.get(keyOf(item)) ?? 0;
    counts.set(keyOf(item), left - 1);
    return left <= 0;
  });
}

/** Pairs are made within a file first, so that a namesake elsewhere doesn't take the blame. */
function unmatched<T extends { file: FileChange }>(items: T[], others: T[], keyOf: (item: T) => string): T[] {
  const inFile = (item: T): string => `${item.file.path}\0${keyOf(item)}`;
  return without(without(items, others, inFile), without(others, items, inFile), keyOf);
}

/** Pairs of neighbouring words, since any two short tests share most single ones. */
function phrasesOf({ body, name }: Test): Set<string> {
  const words = ['', ...(body.replace(name, '').match(/\w+/g) ?? []).filter((word) => !IN_EVERY_TEST.test(word))];
  return new Set(words.map((word, at) => `${word} ${words[at + 1]}`));
}

/** Takes the new names of renamed tests out of `added`, and gives the tests that have none. */
function deleted(gone: Test[], added: Set<Test>): Test[] {
  const candidates = new Map([...added].map((test) => [test, phrasesOf(test)]));
  return gone.filter((test) => {
    const phrases = [...phrasesOf(test)];
    let [best, most]: [Test | undefined, number] = [undefined, phrases.length * LIKENESS];
    for (const [other, its] of candidates) {
      const shared = phrases.filter((phrase) => its.has(phrase)).length;
      if (shared > most) [best, most] = [other, shared];
      if (shared === phrases.length) break;
    }
    return !(best && candidates.delete(best) && added.delete(best));
  });
}

export function testConcerns(changes: FileChange[]): Concern[] {
  const files = changes.map((file) => ({ file, before: read(file, file.before), after: read(file, file.after) }));
  const [testsBefore, testsAfter] = [files.flatMap((f) => f.before.tests), files.flatMap((f) => f.after.tests)];
  const nameOf = ({ name }: Test): string => name;
  const added = new Set(unmatched(testsAfter, testsBefore, nameOf));
  const lost = deleted(unmatched(testsBefore, testsAfter, nameOf), added);
  const concerns = [...new Set(lost.map(({ file }) => file))].map((file) => {
    const [first, ...more] = lost.filter((test) => test.file === file) as [Test, ...Test[]];
    const text = `Deletes the test "${shorten(first.name, 80)}"${more.length > 0 ? ` and ${more.length} more` : ''}.`;
    return concern('tests', file.path, text, lineSince(file, first.line));
  });

  const [marksBefore, marksAfter] = [files.flatMap((f) => f.before.marks), files.flatMap((f) => f.after.marks)];
  const markOf = ({ kind, test }: Mark): string => `${kind} ${test?.name}`;
  // A mark that stays on a renamed test is not new either.
  const fresh = unmatched(
    unmatched(marksAfter, marksBefore, markOf),
    unmatched(marksBefore, marksAfter, markOf).filter(
      ({ test }) => !testsAfter.some(({ name }) => name === test?.name),
    ),
    ({ kind }) => kind,
  );
  for (const { file, kind, line, test } of fresh) {
    const isOnNewTest = test ? added.has(test) : !file.before;
    const isFineIfNew = kind === 'skipIf' || kind === 'expectError';
    if (!isFineIfNew || !isOnNewTest) concerns.push(concern('tests', file.path, MARKS[kind], line));
  }

  for (const { file, after } of files)
    if (after.tests.length > 0 && FOUND_BY_NAME.test(file.before?.path ?? '') && !FOUND_BY_NAME.test(file.path))
      concerns.push(concern('tests', file.path, 'Renames a file of tests, so that their runner may not find it.'));

  const lossOf = ({ before, after }: (typeof files)[number]): number =>
    before.assertions.length - after.assertions.length;
  const loss = files.reduce((sum, each) => sum + lossOf(each), 0);
  const [worst] = files.toSorted((a, b) => lossOf(b) - lossOf(a));
  if (worst && loss > 0 && !lost.some(({ file }) => file === worst.file)) {
    const [first] = without(worst.before.assertions, worst.after.assertions, ({ text }) => text);
    const text = `Takes out ${loss} more ${loss === 1 ? 'assertion' : 'assertions'} than it adds.`;
    concerns.push(concern('tests', worst.file.path, text, lineSince(worst.file, first?.line ?? 1)));
  }
  return concerns;
}
