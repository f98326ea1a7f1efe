import { isDeepStrictEqual } from 'node:util';
import { BoardError } from '../../model/errors.ts';
import { inMebibytes, LIMITS } from '../../model/limits.ts';
import { safeJson } from '../../text/escape.ts';
import { MarkdownFile, type Values } from './document.ts';
import { FileFault } from './fault.ts';
import { type Layout, readLayout } from './layout.ts';
import { changedKeys, patchYaml } from './patch.ts';
import { type Edit, insertion, lineStart, splice } from './splice.ts';
import { joinFile, withBody, withFrontmatter } from './split.ts';
import { anchoredValues, indented } from './yaml-values.ts';

// Laying YAML out costs far more than reading it. So the long stretches that a change leaves alone are set aside first.

type Condensed = { yaml: string; before: Values; after: Values; restore: (yaml: string) => string };

const LONG = 150;
const MARK = `aside-${Math.random().toString(36).slice(2)}-`;
const PLACEHOLDER = new RegExp(`(?<=^|\\n)[^\\n]*#${MARK}(\\d+)\\r?\\n`, 'g');

/** Where the blank and comment lines at the end begin. They belong to the next key. */
function contentEnd(lines: string): number {
  let end = lines.length;
  for (;;) {
    const start = lines.lastIndexOf('\n', end - 2) + 1;
    if (start === 0 || !/^[#\r\n]/.test(lines.charAt(start))) return end;
    end = start;
  }
}

/** Where each item's line starts, if the entry is a block list. */
function itemStarts(entry: string): number[] {
  const indent = /^[^\n]*\n( *)- /.exec(entry)?.[1];
  return indent === undefined
    ? []
    : Array.from(entry.matchAll(new RegExp(`\\n${indent}- `, 'g')), ({ index }) => index + 1);
}

/** Goes by lines, so unusual YAML can mislead it: the result must be read back. Undefined if there is little to gain. */
function condense(yaml: string, before: Values, after: Values, keys: string[]): Condensed | undefined {
  if (yaml.length < LONG) return undefined;
  const asides: string[] = [];
  const setAside = (text: string): string => `#${MARK}${asides.push(text) - 1}\n`;
  const [shortBefore, shortAfter] = [{ ...before }, { ...after }];

  function shorten(entry: string): string {
    const key = /^([\w-]+):/.exec(entry)?.[1];
    if (entry.length < LONG || key === undefined) return entry;
    const end = contentEnd(entry);
    if (!keys.includes(key)) return `${key}: _ ${setAside(entry.slice(0, end))}${entry.slice(end)}`;
    // Of a list that only grows, the first and last items show all there is to know about its form.
    const [old, next, starts] = [before[key], after[key], itemStarts(entry)];
    if (!Array.isArray(old) || !Array.isArray(next) || old.length < 3 || starts.length !== old.length) return entry;
    if (!isDeepStrictEqual(old, next.slice(0, old.length))) return entry;
    shortBefore[key] = old.toSpliced(1, old.length - 2);
    shortAfter[key] = next.toSpliced(1, old.length - 2);
    const [from, to] = [starts[1], starts.at(-1)];
    return entry.slice(0, from) + setAside(entry.slice(from, to)) + entry.slice(to);
  }

  // Each known key starts a stretch, and so does the first unknown one after it.
  const stretches: string[] = [];
  let wasKnown = true;
  for (const entry of yaml.split(/(?<=\n)(?=[\w"'?&!<])/)) {
    const key = /^([\w-]+):/.exec(entry)?.[1];
    const isKnown = key === undefined || Object.hasOwn(after, key);
    stretches.push(isKnown || wasKnown ? entry : stretches.pop() + entry);
    wasKnown = isKnown;
  }
  const short = stretches.map(shorten).join('');
  const restore = (text: string): string => text.replace(PLACEHOLDER, (_line, index) => asides[index] ?? '');
  return asides.length > 0 ? { yaml: short, before: shortBefore, after: shortAfter, restore } : undefined;
}

// Changes of form that keep a YAML source's meaning, and let a patch do its work.

const namesOf = (aliases: Layout['aliases']): string[] => aliases.map(({ name }) => name);

function edited(layout: Layout, edits: Edit[]): Layout {
  return edits.length > 0 ? readLayout(splice(layout.source, edits)) : layout;
}

/** A map that stands for a list of one becomes that list, so that its comments and unknown keys stay with it. */
function wrapLoneItems(layout: Layout, keys: string[], after: Values): Layout {
  const edits = (layout.root?.entries ?? []).flatMap(({ key = '', value, valueFrom }) => {
    if (value?.kind !== 'map' || !keys.includes(key) || !Array.isArray(after[key])) return [];
    const { start, end, isFlow } = value;
    const untagged = { start: valueFrom, end: start, text: layout.source.slice(valueFrom, start).replace('!!map', '') };
    if (isFlow) return [untagged, insertion(start, '['), insertion(end, ']')];
    return [untagged, { start, end, text: `- ${indented(layout.source.slice(start, end))}` }];
  });
  return edited(layout, edits);
}

/** Indented comments within and below those keys could become the text of a block scalar that a change puts above them. */
function outdentComments(layout: Layout, keys: string[]): Layout {
  const { source, root, comments } = layout;
  const entries = root?.isFlow === false ? root.entries : [];
  const edits = entries.flatMap(({ key = '', start }, index) => {
    if (!keys.includes(key)) return [];
    const end = entries[index + 1]?.start ?? source.length;
    return comments
      .filter((comment) => comment.start > start && comment.start < end)
      .map((comment) => ({ start: lineStart(source, comment.start), end: comment.start, text: '' }))
      .filter((margin) => source.slice(margin.start, margin.end).trim() === '');
  });
  return edited(layout, edits);
}

/** Writes out the aliases that point into those keys, so that they keep their value when the keys change. */
function expandAliases(layout: Layout, keys: string[]): Layout {
  const { source, root, anchors, aliases } = layout;
  const changing = root?.entries.filter(({ key }) => key !== undefined && keys.includes(key)) ?? [];
  const wanted = aliases.filter((alias) => {
    const anchor = anchors.findLast(({ name, start }) => name === alias.name && start < alias.start);
    return anchor && changing.some(({ start, end }) => anchor.start >= start && anchor.start < end);
  });
  const values = anchoredValues(source, namesOf(wanted));
  const edits = wanted.map((alias, index) => ({ ...alias, text: safeJson(values[index]) }));
  return edited(layout, edits);
}

/** Whether the aliases that are still in `changed` stand for what they did. */
function keepsAliases(layout: Layout, changed: string): boolean {
  const names = layout.aliases.length > 0 ? namesOf(readLayout(changed).aliases) : [];
  return isDeepStrictEqual(anchoredValues(layout.source, names), anchoredValues(changed, names));
}

type Rewrite = {
  /** The fields as the file has them, and as it should, in the order for new keys. */
  before: Values;
  after: Values;
  body: string;
  sizeLimit?: number;
  /** Whether a file means what it should. */
  isRight: (file: MarkdownFile) => boolean;
};

/** Measures that a few files need. Each changes more lines, so none is taken that the file can do without. */
const MEASURES = ['outdentsComments', 'expandsAliases', 'pinsIds', 'keepsKeys', 'quotesOnly'] as const;
type Measures = Partial<Record<(typeof MEASURES)[number], boolean>>;

function refuseOversize(text: string, limit: number): void {
  if (Buffer.byteLength(text) <= limit) return;
  const reason = 'Shorten the text, or put the long part in an attachment.';
  throw new BoardError('invalid_value', `The file would be larger than the limit of ${inMebibytes(limit)}.`, reason);
}

function refusal(keys: string[], fault: FileFault | undefined): BoardError {
  if (fault) return new BoardError('invalid_value', 'That change would make the file unreadable.', fault.message);
  return new BoardError(
    'file_invalid',
    `The file's YAML can't take a change to ${keys.join(', ') || 'its body'} without altering something else.`,
    'Write those keys as plain `key: value` lines, then try again.',
  );
}

/** Tries the smallest change first. `finish` gives the whole file's text for a patched source, if that is sound. */
function patchLeast(
  { yaml, before, after, eol }: Omit<Condensed, 'restore'> & { eol: string },
  finish: (yaml: string) => string | undefined,
): string | undefined {
  const keys = changedKeys(before, after);
  const layout = wrapLoneItems(readLayout(yaml), keys, after);
  const results = new Map<string, string | undefined>();

  function attempt(measures: Measures): string | undefined {
    const expanded = measures.expandsAliases ? expandAliases(layout, keys) : layout;
    const prepared = measures.outdentsComments ? outdentComments(expanded, keys) : expanded;
    const patched = patchYaml({ ...prepared, ...measures, eol }, before, after);
    if (!results.has(patched)) {
      const text = finish(patched);
      results.set(patched, text !== undefined && keepsAliases(layout, patched) ? text : undefined);
    }
    return results.get(patched);
  }

  const plain = attempt({});
  if (plain !== undefined) return plain;
  const measures: Measures = Object.fromEntries(MEASURES.map((name) => [name, true]));
  let best = attempt(measures);
  for (const name of best === undefined ? [] : MEASURES) {
    const lesser = attempt({ ...measures, [name]: false });
    measures[name] = lesser === undefined;
    best = lesser ?? best;
  }
  return best;
}

/** Gives the file's new text. Each result is read back first, so a write is either right or refused. */
export function rewriteFile(file: MarkdownFile, rewrite: Rewrite): string {
  const { before, after, body, isRight, sizeLimit = LIMITS.fileBytes } = rewrite;
  refuseOversize(body, sizeLimit);
  const keys = changedKeys(before, after);
  const isNewBody = body !== file.body;
  const framed = keys.length > 0 || isNewBody ? withFrontmatter(file.parts) : file.parts;
  const parts = isNewBody ? withBody(framed, body) : framed;
  const otherKeys = Object.keys(file.values).filter((key) => !keys.includes(key));
  let fault: FileFault | undefined;

  function finish(yaml: string): string | undefined {
    const text = joinFile({ ...parts, yaml });
    refuseOversize(text, sizeLimit);
    try {
      const result = new MarkdownFile(text);
      const keepsOtherKeys = otherKeys.every((key) => isDeepStrictEqual(file.values[key], result.values[key]));
      return keepsOtherKeys && isRight(result) ? text : undefined;
    } catch (error) {
      if (!(error instanceof FileFault)) throw error;
      fault = error;
      return undefined;
    }
  }

  const { yaml, eol } = parts;
  const short = file.hasAliases ? undefined : condense(yaml, before, after, keys);
  const text =
    keys.length === 0
      ? finish(yaml)
      : ((short && patchLeast({ ...short, eol }, (patched) => finish(short.restore(patched)))) ??
        patchLeast({ yaml, before, after, eol }, finish));
  if (text === undefined) throw refusal(keys, fault);
  return text;
}
