import os from 'node:os';
import path from 'node:path';
import { tryOr } from '../model/errors.ts';
import type { Actor } from '../model/rules/context.ts';

/** A board, as the absolute path of its folder, and who works on it. */
export type Session = {
  root: string;
  actor: Actor;
  /** Called again and again while a write waits for another writer. */
  onBusy?: () => void;
  /** The caller can try again later, so its write may be refused while git is stopped in a merge. A runner's is not. */
  isRepeatable?: boolean;
  /** When a runner began. Its writes wait while git has rewound the board, since they would keep a stash from being popped. */
  runsSince?: number;
  /** A person is typing, and not from an agent's shell, so the commands that they type or approve may run. */
  mayApprove?: boolean;
};

export function loginName(): string {
  // A container's user may have no name.
  return tryOr(() => os.userInfo().username, undefined) ?? (process.env.USER || path.basename(os.homedir()) || 'agent');
}

export function personSession(root: string): Session {
  return { root, actor: { kind: 'human', name: loginName(), isNamed: false } };
}
