// What the live hook has told each conversation: one file each, whose first line is the version it knows.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { forAtMost, waitForLock } from '../lock-loop.ts';
import { ensureLocalFolder, LOCAL, readLocal, saveLocal } from './local-state.ts';

const FOLDER = 'conversations';
const LOCK = '.lock';
const MARK_BYTES = 64;
const KEPT = { count: 200, milliseconds: 7 * 24 * 3600 * 1000 };
const LOCK_PATIENCE_MS = 500;

/** IDs come from outside, so only letters and digits of them reach the file's name. */
function fileName(conversation: string): string {
  return `${conversation.replace(/[^a-z0-9]/gi, '').slice(0, 80)}-${crc32(conversation).toString(16)}`;
}

/** Where state is kept when there is no board. The temporary folder is shared, so another user's is never used. */
function spareRoot(create: boolean): string | undefined {
  const uid = process.getuid?.();
  const folder = process.env.AGBOARD_HOME || path.join(os.tmpdir(), `agboard-${uid ?? 'user'}`);
  try {
    if (create) fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const stats = fs.lstatSync(folder, { throwIfNoEntry: false });
    return stats && stats.uid === (uid ?? stats.uid) ? folder : undefined;
  } catch {
    return undefined;
  }
}

function isWritable(root: string): boolean {
  try {
    fs.accessSync(ensureLocalFolder(root, FOLDER), fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function forgetOld(folder: string): void {
  const files = fs
    .readdirSync(folder)
    .filter((name) => name !== LOCK)
    .map((name) => path.join(folder, name))
    .map((file) => ({ file, savedAt: fs.lstatSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((left, right) => right.savedAt - left.savedAt);
  files.forEach(({ file, savedAt }, rank) => {
    if (rank >= KEPT.count || Date.now() - savedAt > KEPT.milliseconds)
      fs.rmSync(file, { force: true, recursive: true });
  });
}

/** `raced`: another call of the same conversation saved first. */
type Saving = 'saved' | 'raced' | 'failed';

export class ConversationFile {
  private readonly name: string;

  private constructor(
    private readonly home: (create: boolean) => string | undefined,
    key: string,
  ) {
    this.name = `${FOLDER}/${fileName(key)}`;
  }

  /** What it knows of one board. */
  static ofBoard(root: string, conversation: string): ConversationFile {
    return isWritable(root)
      ? new ConversationFile(() => root, conversation)
      : new ConversationFile(spareRoot, conversation + root);
  }

  /** The failure it was last told of, which may be that no board can be found. */
  static ofFailure(conversation: string): ConversationFile {
    return new ConversationFile(spareRoot, `failure${conversation}`);
  }

  /** Only the first line, since this runs after every tool call. */
  mark(): string | undefined {
    const home = this.home(false);
    if (!home) return undefined;
    try {
      const file = path.join(home, LOCAL, this.name);
      if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
      const head = Buffer.alloc(MARK_BYTES);
      const descriptor = fs.openSync(file, 'r');
      fs.readSync(descriptor, head);
      fs.closeSync(descriptor);
      return head.toString('latin1', 0, head.indexOf('\n'));
    } catch {
      return undefined;
    }
  }

  read(): string | undefined {
    const home = this.home(false);
    return home && readLocal(home, this.name)?.toString();
  }

  /** Saves only if the file still holds `expected`, so that of parallel tool calls one tells the news. */
  async replace(expected: string | undefined, content: string): Promise<Saving> {
    const home = this.home(true);
    if (!home) return 'failed';
    let descriptor: number | undefined;
    try {
      const { tryLock } = await import('fs-native-extensions');
      const folder = ensureLocalFolder(home, FOLDER);
      const { O_RDWR, O_CREAT, O_NOFOLLOW = 0 } = fs.constants;
      const opened = fs.openSync(path.join(folder, LOCK), O_RDWR | O_CREAT | O_NOFOLLOW);
      descriptor = opened;
      // If the lock's holder is stuck, this goes on without the lock. At worst the agent hears the news twice.
      await waitForLock(() => tryLock(opened), forAtMost(LOCK_PATIENCE_MS));
      if (this.read() !== expected) return 'raced';
      if (expected === undefined) forgetOld(folder);
      return saveLocal(home, this.name, content) ? 'saved' : 'failed';
    } catch {
      return 'failed';
    } finally {
      if (descriptor !== undefined) fs.closeSync(descriptor);
    }
  }

  remove(): void {
    const home = this.home(false);
    if (home) fs.rm(path.join(home, LOCAL, this.name), { force: true }, () => {});
  }
}
