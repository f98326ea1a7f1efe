import { isDeepStrictEqual } from 'node:util';
import { BoardError } from '../../model/errors.ts';
import { inMebibytes, LIMITS } from '../../model/limits.ts';
import { type Condensed, condense } from './condense.ts';
import { MarkdownFile, type Values } from './document.ts';
import { FileFault } from './fault.ts';
import { readLayout } from './layout.ts';
import { changedKeys, patchYaml } from './patch.ts';
import { expandAliases, keepsAliases, outdentComments, wrapLoneItems } from './prepare.ts';
import { joinFile, withBody, withFrontmatter } from './split.ts';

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
