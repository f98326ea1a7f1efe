// A short cut for search, which would spend most of its time parsing YAML only to get at the texts in its lists.

/** The keys that hold text, by the list whose items have them. */
export type TextKeys = Readonly<Record<string, readonly string[]>>;

const PLAIN = String.raw`(?!(?:null|Null|NULL)\n)[A-Za-z0-9\u00c0-\uffff](?:[^\s]| +(?=[^\s#]))*`;
const QUOTED = String.raw`"(?:[^"\\\x00-\x1f]|\\["\\nt])*"`;
const LITERAL = String.raw`\|-\n {6}[^\s][^\n\r]*(?:\n+ {6}[^\n\r]*)*`;

/** A key at the top or in an item of a list, with its value, in the forms that agboard itself writes. */
const ENTRY = new RegExp(String.raw`(?: {2}- | {4})?\w+:(?: (?:${PLAIN}|${QUOTED}|${LITERAL}|\[[\w, -]*\]))?\n`, 'y');

const ITEM_INDENT = 4;

function decode(value: string): string {
  if (value.startsWith('"')) return JSON.parse(value);
  return value.startsWith('|') ? value.replaceAll('\n      ', '\n').slice('|-\n'.length) : value;
}

/** The YAML must be known to be valid. Undefined if any line has another form: then only a parser can tell. */
export function listTexts(yaml: string, keys: TextKeys): string[] | undefined {
  const texts: string[] = [];
  let wanted: readonly string[] | undefined;
  for (ENTRY.lastIndex = 0; ENTRY.lastIndex < yaml.length; ) {
    const start = ENTRY.lastIndex;
    // Not `exec`, whose results for every line of thousands of files would be a fifth of a search.
    if (!ENTRY.test(yaml)) return undefined;
    const isInItem = yaml[start] === ' ';
    if (isInItem && !wanted) continue;
    const colon = yaml.indexOf(':', start);
    const key = yaml.slice(isInItem ? start + ITEM_INDENT : start, colon);
    if (!isInItem) wanted = Object.hasOwn(keys, key) ? keys[key] : undefined;
    if (!wanted || (isInItem && !wanted.includes(key))) continue;
    const value = yaml.slice(colon + ': '.length, ENTRY.lastIndex - 1);
    if (!isInItem && !value) continue;
    if (!isInItem || !value || value.startsWith('[')) return undefined;
    texts.push(decode(value));
  }
  return texts;
}
