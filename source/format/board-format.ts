import { BOARD_DEFAULTS, type BoardSettings, FORMAT_VERSION } from '../model/board.ts';
import { LIMITS } from '../model/limits.ts';
import { readPriority } from './epic-format.ts';
import type { MarkdownFile } from './frontmatter/document.ts';
import * as read from './frontmatter/readers.ts';
import { keyReader } from './shape-readers.ts';

const projectId = (text: string): string | undefined => (/^[0-9a-f]{32}$/.test(text) ? text : undefined);
const worktrees = (text: string): BoardSettings['worktrees'] | undefined =>
  (['shared', 'separate'] as const).find((each) => each === text.toLowerCase());

const command = keyReader({ shape: 'words', default: null, isAddition: true }) as read.Reader<string | null>;

const readFields = read.record<BoardSettings>({
  formatVersion: read.scalar(
    (text) => (Number(text) === FORMAT_VERSION ? FORMAT_VERSION : undefined),
    String(FORMAT_VERSION),
  ),
  id: read.scalar(projectId, '32 lowercase hex digits'),
  name: read.line(LIMITS.boardName),
  createdAt: read.optionalTime,
  worktrees: read.optional(read.scalar(worktrees, 'shared or separate'), 'shared'),
  epicOrder: read.set(read.epicId),
  priority: (_value, _path, file) => readPriority(file) ?? [],
  nextTaskId: read.optional(read.wholeNumber, null),
  check: command,
  setup: command,
  review: keyReader({ shape: 'flag', default: false, isAddition: true }) as read.Reader<boolean>,
});

/** Of a later format only the version is read, since its other keys may mean anything. */
export function readSettings(file: MarkdownFile): BoardSettings {
  const formatVersion = Number(file.values.formatVersion);
  return formatVersion > FORMAT_VERSION ? { ...BOARD_DEFAULTS, formatVersion } : readFields(file.values, [], file);
}
