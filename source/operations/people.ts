import { configStamp, gitUserName } from '../git/user-name.ts';
import { BoardError } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import { readLocal, saveLocal } from '../store/local/local-state.ts';
import { onOneLine } from '../text/escape.ts';
import { shorten } from '../text/length.ts';

// Starting git would slow each of a person's writes by a tenth or more, so its answer is remembered in `.local/`.

/** The stamp misses files that git's configuration includes, so an answer also expires. */
const TRUSTED_MS = 10 * 60 * 1000;

async function readPersonName(root: string): Promise<string | undefined> {
  const stamp = `${Math.floor(Date.now() / TRUSTED_MS)} ${configStamp(root)}\n`;
  const known = `${readLocal(root, 'person') ?? ''}`;
  if (known.startsWith(stamp)) return known.slice(stamp.length) || undefined;
  const name = await gitUserName(root);
  saveLocal(root, 'person', stamp + (name ?? ''));
  return name;
}

const names = new Map<string, Promise<string | undefined>>();

/** The name that signs this person's entries on the board. It is looked up once for each board. */
export function personName(root: string): Promise<string | undefined> {
  const name =
    names.get(root) ?? readPersonName(root).then((typed) => typed && shorten(onOneLine(typed), LIMITS.agentName));
  names.set(root, name);
  return name;
}

/** An owner as it was typed, where `me` stands for the person's own name. */
export async function ownerNamed(root: string, typed: string): Promise<string> {
  if (typed.trim().toLowerCase() !== 'me') return typed;
  const name = await personName(root);
  if (name) return name;
  const reason = 'Set it with `git config --global user.name "Your Name"`, or give the name itself.';
  throw new BoardError('invalid_value', '"me" stands for git\'s user.name, which is not set.', reason);
}

export async function withNamedOwner<T extends { owner?: string | null }>(root: string, request: T): Promise<T> {
  return request.owner ? { ...request, owner: await ownerNamed(root, request.owner) } : request;
}
