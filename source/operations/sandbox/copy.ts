// The folder in which a read-only agent runs.
import path from 'node:path';
import { addToCopy, makeCopy, removeCopy, restoreInCopy } from '../../git/work/copy.ts';
import { ensurePrivateFolder, fileNameOf, workPath } from '../../store/work/place.ts';

export type CopySource = {
  /** The task's uid, whose lock the caller holds. It names the folder, where a client looks for a conversation to resume. */
  uid: string;
  checkout: string;
  /** Without one, the folder is empty. */
  commit: string | undefined;
  /** Where the agent starts, from the top of the repository. */
  subfolder: string;
  /** For a commit that nobody has accepted yet: the one from which the clients' settings are taken instead. */
  base?: string | undefined;
  /** Texts to put at its top, by name. */
  files?: Record<string, string>;
};

/** `use` gets the copy's top, and the folder to start in. */
export async function withCopy<T>(
  root: string,
  { uid, checkout, commit, subfolder, base, files = {} }: CopySource,
  settingsPaths: string[],
  use: (top: string, folder: string) => Promise<T>,
): Promise<T> {
  const top = workPath(root, 'copies', fileNameOf(uid));
  try {
    if (commit) await makeCopy(checkout, commit, top);
    if (base) await restoreInCopy(top, base, settingsPaths);
    for (const [name, text] of Object.entries(files)) addToCopy(top, name, text);
    ensurePrivateFolder(path.join(top, subfolder));
    return await use(top, path.resolve(top, subfolder));
  } finally {
    await removeCopy(top).catch(() => {});
  }
}
