// To keep a command from creating a file such as `.mcp.json`, a client's sandbox mounts something on it. So while a
// command runs, and after the client was killed, the worktree holds empty read-only dotfiles that nobody wrote.
import fs from 'node:fs';
import path from 'node:path';

const WRITABLE = 0o222;

/** `file` is relative to `folder`. */
export function isPlaceholder(folder: string, file: string): boolean {
  const stats = /(^|\/)\./.test(file) ? fs.lstatSync(path.join(folder, file), { throwIfNoEntry: false }) : undefined;
  return stats?.isFile() === true && stats.size === 0 && (stats.mode & WRITABLE) === 0;
}

/** An empty JSON file is a syntax error to a linter. */
export function jsonPlaceholdersIn(folder: string): string[] {
  const hasSettings = fs.lstatSync(path.join(folder, '.claude'), { throwIfNoEntry: false })?.isDirectory();
  const settings = hasSettings ? fs.readdirSync(path.join(folder, '.claude')).map((name) => `.claude/${name}`) : [];
  return ['.mcp.json', ...settings]
    .filter((file) => file.endsWith('.json') && isPlaceholder(folder, file))
    .map((file) => path.join(folder, file));
}
