const LENGTH = 16;
const FILLERS = new Set(['A', 'AN', 'AND', 'EPIC', 'FOR', 'IN', 'OF', 'ON', 'THE', 'TO', 'WITH']);
const OPENERS = new Set(['ADD', 'CREATE', 'IMPLEMENT', 'IMPROVE', 'MAKE']);

/** The first telling words of a name, short enough for a card. A name with no Latin letter gives `EPIC`. */
export function epicIdFrom(name: string): string {
  const all =
    name
      .normalize('NFKD')
      .replace(/[\p{M}'’]/gu, '')
      .toUpperCase()
      .match(/[A-Z0-9]+/g) ?? [];
  const telling = all.filter((word, index) => !FILLERS.has(word) && !(index === 0 && OPENERS.has(word)));
  const words = telling.length > 0 ? telling : all;
  const [first = 'EPIC', ...others] = /^\d/.test(words[0] ?? '') ? ['EPIC', ...words] : words;
  let id = first.slice(0, LENGTH);
  for (const word of others) {
    if (id.length + 1 + word.length > LENGTH) break;
    id += `-${word}`;
  }
  return id;
}
