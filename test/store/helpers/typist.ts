// Types a value as YAML in any of the ways that YAML allows. `roll(n)` gives 0 to n - 1, and 0 is the plainest choice.
const isMap = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
const pad = (width) => ' '.repeat(width);

/** Keys whose text may gain the line end that `|` and `|+` leave. */
const FREE_TEXT = /^(title|name|text|reason|x-.*)$/;

export class Typist {
  comments = [];
  anchors = [];
  count = 0;

  constructor(roll) {
    this.roll = roll;
    // Some files are nearly plain and some are wild.
    this.calm = [12, 6, 3][roll(3)];
  }

  rarely = () => this.roll(this.calm) === this.calm - 1;
  pick = (...options) => options[this.roll(options.length)];
  some = (items) => items.filter(() => this.roll(2));

  shuffled(items) {
    const rest = [...items];
    return items.map(() => rest.splice(this.roll(rest.length), 1)[0]);
  }

  comment() {
    this.comments.push(`# remark ${++this.count}${this.pick('.', ': [a, "b', ' - $& }')}`);
    return this.comments.at(-1);
  }

  lineEnd = () => `${this.rarely() ? this.pick(' ', '   ', '\t') + this.comment() : this.rarely() ? ' ' : ''}\n`;

  /** Blank and comment lines. After a block scalar, a deeper comment would be part of its text. */
  gap(indent) {
    if (!this.rarely()) return '';
    const depth = this.isAfterBlockScalar ? 0 : this.pick(indent, 0, indent + 2, indent + 8);
    return this.pick('', '\n') + (this.roll(3) ? `${pad(depth)}${this.comment()}\n` : '') + this.pick('', '\n');
  }

  key(name) {
    if (name === '<<' || !this.rarely()) return name;
    return this.pick(`"${name}"`, `'${name}'`, `${name} `, `!!str ${name}`, `&k${++this.count} ${name}`);
  }

  alias(value, key) {
    const found = this.anchors.find(
      (each) => each.json === JSON.stringify(value) && each.isFree === FREE_TEXT.test(key),
    );
    return found && this.roll(2) ? `*${found.name}` : undefined;
  }

  /** Writes the value with `write(properties)`. Its anchor can be used only afterwards. */
  tagged(value, key, write) {
    const name = (key === 'x-defaults' || this.rarely()) && `a${++this.count}`;
    const type = Array.isArray(value) ? 'seq' : isMap(value) ? 'map' : 'str';
    const text = write((name ? `&${name} ` : '') + (this.rarely() && this.rarely() ? `!!${type} ` : ''));
    if (name)
      this.anchors.push({ name, json: JSON.stringify(value), isFree: key !== 'x-defaults' && FREE_TEXT.test(key) });
    return text;
  }

  scalar(value, indent) {
    const text = String(value);
    const double = JSON.stringify(text);
    if (text.includes('\n')) return double;
    const plain = /^\w[\w .-]*$|^[\d:TZ-]+$/.test(text) ? text : double;
    const typed = this.rarely() ? this.pick(double, `'${text.replaceAll("'", "''")}'`) : plain;
    return this.rarely() ? typed.replace(/(?<=\w) (?=\w)/, `\n${pad(indent + 2)}`) : typed;
  }

  flow(value, indent, key) {
    if (value === null) return this.pick('null', '~', '""');
    const write = (properties) => {
      if (typeof value !== 'object') return properties + this.scalar(value, indent);
      const isTall = this.rarely();
      const space = (width) => (isTall ? this.lineEnd() + pad(width) : this.pick('', ' '));
      const entries = Array.isArray(value) ? value.map((item) => [undefined, item]) : Object.entries(value);
      const items = entries.map(([name, item], index) => {
        const lead = index > 0 && !isTall ? ' ' : space(indent + 2);
        if (name === undefined) return lead + this.flow(item, indent + 2, key);
        if (item === null && this.rarely()) return `${lead}${name}${this.pick(': ', '')}`;
        return `${lead}${this.key(name)}: ${this.flow(item, indent + 2, name)}`;
      });
      const inside = items.join(this.rarely() ? ' ,' : ',') + (items.length > 0 && this.rarely() ? ',' : '');
      const [open, close] = Array.isArray(value) ? '[]' : '{}';
      return properties + open + inside + space(indent + 1) + close;
    };
    return this.alias(value, key) ?? this.tagged(value, key, write);
  }

  blockScalar(text, indent, key) {
    const chomping = FREE_TEXT.test(key) ? this.pick('-', '', '+') : '-';
    const width = this.pick(2, 1, 4);
    const header = (text.includes('\n') ? '|' : this.pick('|', '>')) + this.pick('', width) + chomping;
    const lines = text.replace(/^(?=.)/gm, pad(indent + width));
    return `${header}${this.lineEnd()}${lines}\n${this.rarely() ? '\n' : ''}`;
  }

  /** What follows a key's colon or an item's dash, which stands at `indent`. */
  block(value, indent, key, isCompact = false) {
    this.isAfterBlockScalar = false;
    if (value === null) return (this.roll(2) ? ` ${this.flow(null)}` : '') + this.lineEnd();
    if (typeof value === 'string' && value && this.rarely()) {
      this.isAfterBlockScalar = true;
      return this.tagged(value, key, (properties) => ` ${properties}${this.blockScalar(value, indent, key)}`);
    }
    if (typeof value !== 'object' || Object.keys(value).length === 0 || key === '<<' || this.roll(3) === 2) {
      const lead = this.rarely()
        ? this.pick(
            () => '   ',
            () => this.lineEnd() + pad(indent + 2),
          )()
        : ' ';
      return lead + this.flow(value, indent, key) + this.lineEnd();
    }
    return this.tagged(value, key, (properties) => {
      const depth = indent + (Array.isArray(value) && !isCompact ? this.pick(2, 0, 4, 7) : this.pick(2, 4));
      const lines = Array.isArray(value) ? this.items(value, depth, key) : this.entries(value, depth);
      if (!isCompact || properties || this.rarely())
        return ` ${properties}`.trimEnd() + this.lineEnd() + lines.join('');
      return lines.join('').slice(indent + 1);
    });
  }

  items(list, indent, key) {
    return list.map((item) => `${pad(indent)}-${this.block(item, indent, key, true)}${this.gap(indent)}`);
  }

  entries(map, indent) {
    return Object.entries(map).map(([name, value]) => {
      const isExplicit = name !== '<<' && this.rarely() && this.rarely();
      const key = isExplicit ? `? ${name}${this.lineEnd()}${pad(indent)}` : this.key(name);
      return `${pad(indent)}${key}:${this.block(value, indent, name, isExplicit)}${this.gap(indent)}`;
    });
  }

  /** Some of a map's keys may come through a merge key instead, or both ways. */
  merged(map) {
    if (!this.rarely()) return map;
    const shared = this.some(
      Object.entries(map).filter(([name, value]) => !FREE_TEXT.test(name) && typeof value !== 'object'),
    );
    const own = Object.entries(map).filter(([name]) => !shared.some(([other]) => other === name) || this.roll(2));
    return { 'x-defaults': Object.fromEntries(shared), '<<': Object.fromEntries(shared), ...Object.fromEntries(own) };
  }

  /** `chunks` holds the lines of each key, where the keys have lines of their own. */
  file(fields, body) {
    const map = this.merged(Object.fromEntries(this.shuffled(Object.entries(fields))));
    const indent = this.rarely() ? 2 : 0;
    const ending = this.pick('lf', 'lf', 'crlf', 'mixed');
    const ended = (text) =>
      text.replace(/\n/g, () => (ending === 'crlf' || (ending === 'mixed' && this.roll(2)) ? '\r\n' : '\n'));
    const lead = ended(this.gap(0));
    const isFlow = this.rarely() && this.roll(2);
    const pieces = (isFlow ? [this.flow(map, 0, '') + this.lineEnd()] : this.entries(map, indent)).map(ended);
    const fence = () => ended(`---${this.rarely() ? '  ' : ''}\n`);
    const head = (this.rarely() ? '\ufeff' : '') + ended(this.rarely() ? '\n\n' : '') + fence() + lead;
    const tail = fence() + ended(body && `\n${body}\n`);
    const end = this.rarely() ? tail.replace(/\r?\n$/, '') : tail;
    const chunks = isFlow ? [] : Object.keys(map).map((key, index) => ({ key, text: pieces[index] }));
    return { text: head + pieces.join('') + end, head, end, chunks, ending, comments: this.comments };
  }
}
