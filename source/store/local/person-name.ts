// Starting git would slow each of a person's writes by a tenth or more, so its answer is remembered in `.local/`.
import { configStamp, gitUserName } from '../../git/user-name.ts';
import { readLocal, saveLocal } from './local-state.ts';

/** The stamp misses files that git's configuration includes, so an answer also expires. */
const TRUSTED_MS = 10 * 60 * 1000;

export async function readPersonName(root: string): Promise<string | undefined> {
  const stamp = `${Math.floor(Date.now() / TRUSTED_MS)} ${configStamp(root)}\n`;
  const known = `${readLocal(root, 'person') ?? ''}`;
  if (known.startsWith(stamp)) return known.slice(stamp.length) || undefined;
  const name = await gitUserName(root);
  saveLocal(root, 'person', stamp + (name ?? ''));
  return name;
}
