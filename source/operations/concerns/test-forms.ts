// How tests are written in each language. Every pattern is tried on one line, without its indentation.

export type TestForms = {
  file: RegExp;
  comment: RegExp;
  /** Starts a test. The name is its first group, or else that of the next function. */
  test: RegExp;
  assertion: RegExp;
  skip: RegExp;
  /** A skip that usually has a condition, such as the platform. A new test may have one. */
  skipIf: RegExp;
  focus?: RegExp;
  expectFailure?: RegExp;
  /** A new test may have this, since it is also how an error is tested. */
  expectError?: RegExp;
};

const C_COMMENT = /^[ \t]*(\/\/.*|\/\*[\s\S]*?(\*\/|(?![\s\S])))/gm;

export const TEST_FORMS: TestForms[] = [
  {
    file: /((^|\/)(tests?|specs?|__tests__|e2e)\/.*|(^|[/._-])(test|spec|cy)s?|(^|\/)test[-_][^/]*)\.[cm]?[jt]sx?$/,
    comment: C_COMMENT,
    test: /^(?:await )?(?:Deno\.|t\.)?[xf]?(?:it|test|specify)(?!\.(?:describe|step|use|extend|before|after|set|slow|info))(?:\.\w+)*[(`](?:.*?\)\()??(?:['"`](.*?)['"`],)?/,
    assertion:
      /\b(expect(TypeOf|\.soft|\.poll)?|assert\w*(\.\w+)*|t\.(is|not|true|false|ok|\w*[eE]qual|throws\w*))[(<]|\.should\b/g,
    skip: /^(await )?(x(it|test|describe|context|specify)\b|(it|test|describe|suite|context|Deno\.test)(\.\w+)*\.(skip|todo|fixme|ignore)\b|(it|test|describe|suite)\(.*\{.*\b(skip|todo): (true|['"`]))/,
    skipIf:
      /^(it|test|describe|suite)(\.\w+)*\.(skipIf|runIf)\b|^(it|test|describe|suite)\(.*\{.*\bskip:|^(if .*)?(this|t|ctx|context)\.(skip|todo)\(/,
    focus:
      /^(await )?(f(it|describe)\(['"`]|(it|test|describe|suite|context|Deno\.test)(\.\w+)*\.only\b|(it|test|describe|suite)\(.*\{.*\bonly: true)/,
    expectFailure: /^(it|test)(\.\w+)*\.(fails?|failing)\b/,
  },
  {
    file: /(^|\/)(tests?\/.*|test_[^/]*|[^/]*_test|tests?|conftest)\.py$/,
    comment: /^[ \t]*#.*|("""|''')[\s\S]*?\1/gm,
    test: /^(?:async )?def (test\w*)/,
    assertion: /^assert\b|\bassert\w+\(|\bpytest\.(raises|warns)\(/g,
    skip: /^(@|pytestmark\b.*)((pytest\.)?mark\.|unittest\.)?skip\b|^(collect_ignore|__test__ = False)/,
    skipIf:
      /^(@|pytestmark\b.*)((pytest\.)?mark\.|unittest\.)?skip(if|If|Unless)\b|^(pytest\.skip|self\.skipTest|raise (unittest\.)?SkipTest)\b/,
    expectFailure: /^(@|pytestmark\b.*)((pytest\.)?mark\.xfail|(unittest\.)?expectedFailure)\b|^pytest\.xfail\(/,
  },
  {
    file: /_test\.go$/,
    comment: /^[ \t]*(\/\/(?!go:build).*|\/\*[\s\S]*?(\*\/|(?![\s\S])))/gm,
    test: /^func (?:\(.*?\) )?((?:Test|Fuzz|Example)\w*)/,
    assertion: /\b(t\.(Error|Fatal|Fail)\w*|(assert|require)\.\w+|Expect)\(/g,
    skip: /^\/\/go:build ignore|^[XP](It|Describe|Context)\(/,
    skipIf: /^(\w+|\w+\.T\(\))\.Skip(f|Now)?\(/,
    focus: /^F(It|Describe|Context)\(/,
  },
  {
    file: /\.rs$/,
    comment: C_COMMENT,
    test: /^#\[(?:\w+::)?(?:test|rstest)\b/,
    assertion: /\b(prop_)?assert\w*!/g,
    skip: /^(#\[test\] *)?#\[ignore\b/,
    skipIf: /^#\[cfg_attr\(.*\bignore\b/,
    expectError: /^#\[should_panic\b/,
  },
  {
    file: /(_(spec|test)|(^|\/)(test_[^/]*|(spec|test)\/.*))\.rb$/,
    comment: /^[ \t]*#.*|^=begin[\s\S]*?^=end/gm,
    test: /^(?:def (?=test_)|[xf]?(?:it|specify|scenario|test)(?=[ (]+['"{]| do\b)[ (]+['"]?)([^'"]*)/,
    assertion: /\b(expect ?[({]|is_expected\b|(assert|refute)\w*[ (]|(must|wont)_\w+)|\.should\b/g,
    skip: /^x(it|specify|scenario|describe|context)\b|^(it|describe|context|RSpec\.describe)\b.*(, :skip\b|\bskip: )|^skip\b(?!.* (if|unless) )/,
    skipIf: /^skip\b/,
    focus: /^f(it|describe|context)[ (]['"A-Z]|^(it|describe|context|RSpec\.describe)\b.*(, :focus\b|\bfocus: true)/,
    expectFailure: /^pending($|[ (]['"])/,
  },
  {
    file: /((^|\/)tests?\/.*|(Tests?|IT)|(^|\/)Test\w*)\.(java|kt)$/,
    comment: C_COMMENT,
    test: /^@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b/,
    assertion: /\b(assert\w*|verify|fail)\(|^assert /g,
    skip: /^(@Test +)?@([\w.]+\.)?(Disabled|Ignore)\b|^@Test\(.*enabled *= *false/,
    skipIf: /^@(Disabled|Enabled)\w+|^(Assum\w+\.)?assume(True|False|That)\(/,
    expectError: /^@Test\(.*\bexpected(Exceptions)? *=/,
  },
];

export const testFormsOf = (path: string): TestForms | undefined => TEST_FORMS.find(({ file }) => file.test(path));
