// Looking at a project's files as a client would.
import fs from 'node:fs';
import path from 'node:path';

export const AGENTS_MD = 'AGENTS.md';

export const isInside = (folder: string, file: string): boolean => file.startsWith(path.join(folder, path.sep));

/** The folder, and then each folder above it. */
export function ancestors(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

/** A file that can't be examined is one that the client can't read either. */
export function statFile(file: string): fs.Stats | undefined {
  try {
    fs.accessSync(file, fs.constants.R_OK);
    const stats = fs.statSync(file);
    return stats.isFile() ? stats : undefined;
  } catch {
    return undefined;
  }
}

export const hasAgentsMd = (folder: string): boolean => statFile(path.join(folder, AGENTS_MD)) !== undefined;

/** The fewest paths that cover `folder` and leave out `kept`, for a sandbox in which a denial beats any grant inside it. */
export function allBut(folder: string, kept: string[]): string[] {
  if (kept.includes(folder)) return [];
  if (!kept.some((each) => isInside(folder, each))) return [folder];
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => (entry.isSymbolicLink() ? [] : allBut(path.join(folder, entry.name), kept)));
}
