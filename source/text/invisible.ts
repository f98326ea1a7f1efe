// Characters that take no room on a screen, though a model reads them.

/** Unicode's default ignorable code points, listed because a property escape would slow every start. */
const INVISIBLE =
  // biome-ignore lint/suspicious/noMisleadingCharacterClass: each is meant singly
  /[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\u{1bca0}-\u{1bca3}\u{1d173}-\u{1d17a}\u{e0000}-\u{e0fff}]+/gu;
/** Tag characters mirror ASCII, this far up. */
const TAG_OFFSET = 0xe0000;
const TAGS = /([\u{e0020}-\u{e007e}]+)|./gu;

/** What an emoji or a script needs, each as the text before, the invisible run and the text after. */
const NEEDED = [
  String.raw`\p{Extended_Pictographic}\n[\ufe0e\ufe0f]\n`,
  String.raw`[\p{Extended_Pictographic}\p{Emoji_Modifier}]\n\ufe0f?\u200d\n\p{Extended_Pictographic}`,
  String.raw`[\d#*]\n\ufe0f\n\u20e3`,
  // The flags of England, Scotland and Wales.
  String.raw`\u{1f3f4}\n\u{e0067}\u{e0062}(?:\u{e0065}\u{e006e}\u{e0067}|\u{e0073}\u{e0063}\u{e0074}|\u{e0077}\u{e006c}\u{e0073})\u{e007f}\n`,
  // From Arabic to Sinhala, joiners shape the letters.
  String.raw`[\u0600-\u0dff]\n[\u200c\u200d]\n`,
];
let needed: RegExp | undefined;

export function codePointName(character: string): string {
  return `<U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}>`;
}

function spelledOut(run: string): string {
  const decode = (tag: string): string => String.fromCharCode((tag.codePointAt(0) ?? 0) - TAG_OFFSET);
  return run.replace(TAGS, (one, tags?: string) =>
    tags ? `‹hidden: ${[...tags].map(decode).join('')}›` : codePointName(one),
  );
}

export function spellOutInvisible(text: string): string {
  return text.replace(INVISIBLE, (run, at: number) => {
    needed ??= new RegExp(NEEDED.join('|'), 'u');
    const [before, after] = [text.slice(Math.max(0, at - 2), at), text.slice(at + run.length, at + run.length + 2)];
    return needed.test([before, run, after].map((part) => part.replaceAll('\n', ' ')).join('\n'))
      ? run
      : spelledOut(run);
  });
}
