import { BoardError } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import { readPersonName } from '../store/local/person-name.ts';
import { onOneLine } from '../text/escape.ts';
import { shorten } from '../text/length.ts';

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
