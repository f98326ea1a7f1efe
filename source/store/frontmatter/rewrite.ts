import { isDeepStrictEqual } from 'node:util';
import { BoardError } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { safeJson } from '../../model/text.ts';
import { MarkdownFile, type Values } from './document.ts';
import { FileFault } from './fault.ts';
import { type Layout, readLayout } from './layout.ts';
import { changedKeys, patchYaml } from './patch.ts';
import { indentAt, splice } from './splice.ts';
import { joinFile, withBody, withFrontmatter } from './split.ts';
import { parseYaml } from './yaml-values.ts';

export type Rewrite = {
  /** The fields as the file has them, and as it should, in the order for new keys. */
  before: Values;
  after: Values;
  body: string;
  /** Whether a file means what it should. */
  isRight: (file: MarkdownFile) => boolean;
};

/** From the smallest change to the surest. */
const APPROACHES = [
  {},
  { pinsIds: true },
  { expandsAliases: true },
  { pinsIds: true, expandsAliases: true, quotesOnly: true },
];

/** Writes out the aliases that point into those keys, so that they keep their value when the keys change. */
function expandAliases(layout: Layout, keys: string[]): Layout {
  const { source, root, anchors, aliases } = layout;
  const changing = root?.entries.filter(({ key }) => key !== undefined && keys.includes(key)) ?? [];
  const edits = aliases.flatMap((alias) => {
    const node = anchors.findLast(({ name, start }) => name === alias.name && start < alias.start)?.node;
    if (!node || !changing.some(({ start, end }) => node.start >= start && node.end <= end)) return [];
    const { value } = parseYaml(`${indentAt(source, node.start)}${source.slice(node.start, node.end)}\n`);
    return [{ ...alias, text: safeJson(value) }];
  });
  return readLayout(splice(source, edits));
}

function refuseOversize(text: string): void {
  if (Buffer.byteLength(text) <= LIMITS.fileBytes) return;
  const reason = 'Shorten the text, or put the long part in an attachment.';
  throw new BoardError('invalid_value', 'The file would be larger than the limit of 2 MiB.', reason);
}

/** Gives the file's new text. Each result is read back first, so a write is either right or refused. */
export function rewriteFile(file: MarkdownFile, { before, after, body, isRight }: Rewrite): string {
  refuseOversize(body);
  const keys = changedKeys(before, after);
  const isNewBody = body !== file.body;
  const framed = keys.length > 0 || isNewBody ? withFrontmatter(file.parts) : file.parts;
  const parts = isNewBody ? withBody(framed, body) : framed;
  const layout = readLayout(parts.yaml);
  const otherKeys = Object.keys(file.values).filter((key) => !Object.hasOwn(after, key));
  let fault: FileFault | undefined;

  for (const { expandsAliases, ...style } of APPROACHES) {
    try {
      const yaml = patchYaml(
        { ...(expandsAliases ? expandAliases(layout, keys) : layout), ...style, eol: parts.eol },
        before,
        after,
      );
      const text = joinFile({ ...parts, yaml });
      refuseOversize(text);
      const result = new MarkdownFile(text);
      if (isRight(result) && otherKeys.every((key) => isDeepStrictEqual(file.values[key], result.values[key])))
        return text;
    } catch (error) {
      if (!(error instanceof FileFault)) throw error;
      fault ??= error;
    }
  }
  if (fault) throw new BoardError('invalid_value', 'That change would make the file unreadable.', fault.message);
  throw new BoardError(
    'file_invalid',
    `The file's YAML can't take a change to ${keys.join(', ') || 'its body'} without altering something else.`,
    'Write those keys as plain `key: value` lines, then try again.',
  );
}
