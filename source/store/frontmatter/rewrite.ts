import { isDeepStrictEqual } from 'node:util';
import { BoardError } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { MarkdownFile, type Values } from './document.ts';
import { FileFault } from './fault.ts';
import { readLayout } from './layout.ts';
import { changedKeys, patchYaml } from './patch.ts';
import { expandAliases, keepsAliases, outdentComments, wrapLoneItems } from './prepare.ts';
import { joinFile, withBody, withFrontmatter } from './split.ts';

export type Rewrite = {
  /** The fields as the file has them, and as it should, in the order for new keys. */
  before: Values;
  after: Values;
  body: string;
  /** Whether a file means what it should. */
  isRight: (file: MarkdownFile) => boolean;
};

/** Measures that a few files need. Each changes more lines, so none is taken that the file can do without. */
const MEASURES = ['outdentsComments', 'expandsAliases', 'pinsIds', 'keepsKeys', 'quotesOnly'] as const;
type Measures = Partial<Record<(typeof MEASURES)[number], boolean>>;

function refuseOversize(text: string): void {
  if (Buffer.byteLength(text) <= LIMITS.fileBytes) return;
  const reason = 'Shorten the text, or put the long part in an attachment.';
  throw new BoardError('invalid_value', 'The file would be larger than the limit of 2 MiB.', reason);
}

function refusal(keys: string[], fault: FileFault | undefined): BoardError {
  if (fault) return new BoardError('invalid_value', 'That change would make the file unreadable.', fault.message);
  return new BoardError(
    'file_invalid',
    `The file's YAML can't take a change to ${keys.join(', ') || 'its body'} without altering something else.`,
    'Write those keys as plain `key: value` lines, then try again.',
  );
}

/** Gives the file's new text. Each result is read back first, so a write is either right or refused. */
export function rewriteFile(file: MarkdownFile, { before, after, body, isRight }: Rewrite): string {
  refuseOversize(body);
  const keys = changedKeys(before, after);
  const isNewBody = body !== file.body;
  const framed = keys.length > 0 || isNewBody ? withFrontmatter(file.parts) : file.parts;
  const parts = isNewBody ? withBody(framed, body) : framed;
  const layout = wrapLoneItems(readLayout(keys.length > 0 ? parts.yaml : ''), keys, after);
  const otherKeys = Object.keys(file.values).filter((key) => !keys.includes(key));
  const verdicts = new Map<string, boolean>();
  let fault: FileFault | undefined;

  function isSound(text: string): boolean {
    refuseOversize(text);
    const result = new MarkdownFile(text);
    const keepsOtherKeys = otherKeys.every((key) => isDeepStrictEqual(file.values[key], result.values[key]));
    return keepsOtherKeys && isRight(result) && keepsAliases(layout, result.parts.yaml);
  }

  function attempt(measures: Measures): string | undefined {
    try {
      const expanded = measures.expandsAliases ? expandAliases(layout, keys) : layout;
      const prepared = measures.outdentsComments ? outdentComments(expanded, keys) : expanded;
      const yaml =
        keys.length > 0 ? patchYaml({ ...prepared, ...measures, eol: parts.eol }, before, after) : parts.yaml;
      const text = joinFile({ ...parts, yaml });
      if (!verdicts.has(text)) verdicts.set(text, false).set(text, isSound(text));
      return verdicts.get(text) ? text : undefined;
    } catch (error) {
      if (!(error instanceof FileFault)) throw error;
      fault = error;
      return undefined;
    }
  }

  const plain = attempt({});
  if (plain !== undefined) return plain;
  const measures: Measures = Object.fromEntries(MEASURES.map((name) => [name, true]));
  let best = attempt(measures);
  if (best === undefined) throw refusal(keys, fault);
  for (const name of MEASURES) {
    const lesser = attempt({ ...measures, [name]: false });
    measures[name] = lesser === undefined;
    best = lesser ?? best;
  }
  return best;
}
