// Reads a shell command that is only a program and its arguments. It accepts less than a shell does, on purpose.

const BARE = /[\p{L}\p{N}_./:,=+@-]+/uy;
/** A backslash before the closing quote would escape it in fish. */
const SINGLE_QUOTED = /'((?:[^']*[^'\\])?)'/y;
/** An interactive shell expands `!word` from its history, even between double quotes. */
const DOUBLE_QUOTED = /"((?:[^"\\$`!]|\\[^!]|!(?=[\s"]))*)"/y;
/** The runner sets this variable to a number. */
const TASK_VARIABLE = /\$AGBOARD_TASK\b|\$\{AGBOARD_TASK\}|"\$AGBOARD_TASK"|"\$\{AGBOARD_TASK\}"/y;
const SPACE = /(?:[ \t]|\\\n)+/y;

const CONTROL = /[^\P{Cc}\t\n]/u;
/** PowerShell has no backslash escapes and takes curly quotes for quotes, so there these could end a text early. */
const UNSAFE_ON_WINDOWS = /\\["$`\n]|[\u2018-\u201e]/;

/** The command's words, or undefined if it chains, substitutes, redirects or expands anything. */
export function plainWords(command: string): string[] | undefined {
  if (CONTROL.test(command) || (process.platform === 'win32' && UNSAFE_ON_WINDOWS.test(command))) return undefined;
  const words = [''];
  let offset = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = offset;
    const match = pattern.exec(command);
    if (match) offset = pattern.lastIndex;
    return match?.at(-1);
  };
  while (offset < command.length) {
    // The shell joins what is around an escaped line end, unless there is a space too.
    const space = take(SPACE);
    if (space !== undefined) {
      if (/[ \t]/.test(space)) words.push('');
      continue;
    }
    const piece =
      take(BARE) ??
      take(SINGLE_QUOTED) ??
      take(TASK_VARIABLE) ??
      take(DOUBLE_QUOTED)?.replace(/\\(["\\$`])|\\\n/g, '$1');
    if (piece === undefined) return undefined;
    words.push(words.pop() + piece);
  }
  return words;
}
