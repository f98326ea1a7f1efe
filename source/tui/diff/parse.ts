import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from 'diff';
import { hasHidden } from './code-lines.ts';
import { pairLines } from './pairs.ts';
import type { DiffFile, DiffLine, Hunk } from './types.ts';

const LOCK_FILE =
  /(^|\/)([^/]*\.lock|[^/]*[-.]lock\.(json|ya?ml|hcl)|npm-shrinkwrap\.json|go\.sum|Package\.resolved|gradle\.lockfile)$/;
const GENERATED_NAME = /(\.min\.(js|css)|\.(js|css)\.map|\.pb\.go|_pb2\.py|\.generated\.\w+)$/;
const GENERATED_MARK = /@generated\b|Code generated .*DO NOT EDIT/;
const MODES: Record<string, string> = {
  100644: 'plain file',
  100755: 'executable',
  120000: 'symbolic link',
  160000: 'submodule',
};

function readLines({ oldStart, newStart, lines: raw }: StructuredPatchHunk): DiffLine[] {
  const lines: DiffLine[] = [];
  let [before, after] = [oldStart, newStart];
  for (const each of raw) {
    const last = lines.at(-1);
    if (each.startsWith('\\')) {
      if (last) last.lacksLineEnd = true;
      continue;
    }
    const sign = each[0] === '+' ? '+' : each[0] === '-' ? '-' : ' ';
    const [old, now] = [sign === '+' ? 0 : before++, sign === '-' ? 0 : after++];
    lines.push({ sign, text: each.slice(1), old, new: now, lacksLineEnd: false, partner: undefined });
  }
  return lines;
}

function readHunks({ hunks }: StructuredPatch, headings: Iterator<RegExpMatchArray>): Hunk[] {
  let shownUpTo = 1;
  return hunks.map((hunk) => {
    const skipped = Math.max(0, hunk.newStart - shownUpTo);
    shownUpTo = hunk.newStart + hunk.newLines;
    return { heading: headings.next().value?.[1] ?? '', skipped, lines: readLines(hunk) };
  });
}

/** Where every line ends in CRLF, the file says so once and the lines don't. */
function dropCarriageReturns(lines: DiffLine[]): boolean {
  const ended = lines.filter(({ lacksLineEnd }) => !lacksLineEnd);
  if (ended.length === 0 || !ended.every(({ text }) => text.endsWith('\r'))) return false;
  for (const line of ended) line.text = line.text.slice(0, -1);
  return true;
}

function modeNote({ oldMode, newMode, isCreate }: StructuredPatch): string[] {
  if (!newMode || (isCreate && newMode === '100644') || newMode === oldMode) return [];
  return [`${isCreate ? '' : 'now '}${MODES[newMode] ?? newMode}`];
}

function noiseOf(patch: StructuredPatch, path: string, lines: DiffLine[], generated: string[]): DiffFile['noise'] {
  if (patch.isBinary) return 'binary';
  if (LOCK_FILE.test(path)) return 'lock file';
  const isMarked = lines
    .slice(0, 3)
    .some((line) => line.new > 0 && line.new <= 3 && GENERATED_MARK.test(line.text.slice(0, 200)));
  return isMarked || GENERATED_NAME.test(path) || generated.includes(path) ? 'generated' : undefined;
}

/** `generated` has the paths that the project's attributes call so. */
export function parseFiles(patchText: string, generated: string[] = []): DiffFile[] {
  // The library leaves out the text after each hunk's numbers.
  const headings = patchText.matchAll(/\n@@ -[\d,]+ \+[\d,]+ @@ ?([^\r\n]*)/g);
  const files: DiffFile[] = [];
  for (const patch of patchText ? parsePatch(patchText) : []) {
    const [before, after] = [patch.oldFileName?.slice(2) ?? '', patch.newFileName?.slice(2) ?? ''];
    const path = patch.isDelete ? before : after;
    const hunks = readHunks(patch, headings);
    const lines = hunks.flatMap((hunk) => hunk.lines);
    const notes = [...modeNote(patch), ...(dropCarriageReturns(lines) ? ['CRLF'] : [])];
    for (const hunk of hunks) pairLines(hunk.lines);
    const file: DiffFile = {
      path,
      status: patch.isCreate ? 'added' : patch.isDelete ? 'deleted' : patch.isRename ? 'renamed' : 'modified',
      ...(patch.isRename && { from: before }),
      added: lines.filter(({ sign }) => sign === '+').length,
      removed: lines.filter(({ sign }) => sign === '-').length,
      noise: noiseOf(patch, path, lines, generated),
      notes,
      hasHiddenCharacters: lines.some(({ sign, text }) => sign === '+' && hasHidden(text)),
      hunks,
    };
    // Git writes a file that became a link, or the reverse, as a deletion and then an addition.
    const deleted = files.at(-1)?.path === path ? files.pop() : undefined;
    files.push(
      deleted ? { ...file, status: 'modified', removed: deleted.removed, hunks: [...deleted.hunks, ...hunks] } : file,
    );
  }
  return files;
}
