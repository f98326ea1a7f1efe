// Keys are bound by their Latin letters. Under another layout, a key counts as the one in the same place.

const LATIN = "qwertyuiop[]asdfghjkl;'zxcvbnm,.";
const SHIFTED = 'QWERTYUIOP{}ASDFGHJKL:"ZXCVBNM<>';

/** Russian and Ukrainian, key for key with the rows above. */
const CYRILLIC = ['йцукенгшщзхъфывапролджэячсмитьбю', 'йцукенгшщзхїфівапролджєячсмитьбю'];

/** What a Japanese or Chinese input method makes of these keys. */
const PUNCTUATION = { '\u3000': 'space', '・': '/', '、': '/', '「': '[', '」': ']', '【': '[', '】': ']' };

const FULL_WIDTH = /^[\uff01-\uff5e]$/;

export function latinKey(key: string): string {
  if (FULL_WIDTH.test(key)) return key.normalize('NFKC');
  const lower = key.toLowerCase();
  const index = CYRILLIC.map((layout) => layout.indexOf(lower)).find((each) => each >= 0);
  if (index !== undefined) return (key === lower ? LATIN : SHIFTED).charAt(index);
  return Object.entries(PUNCTUATION).find(([typed]) => typed === key)?.[1] ?? key;
}
