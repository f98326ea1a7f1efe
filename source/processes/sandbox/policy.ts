// What a confined command may reach, and the rules for paths that follow from it on either system.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** Paths are absolute. One may lie inside another, and the innermost decides. */
export type Policy = {
  writable: string[];
  readable: string[];
  /** Besides the person's home and the system's temporary folders, which are always hidden. */
  hidden: string[];
  /** The command's `$HOME`, which lasts between runs. */
  home: string;
  /** Its `$TMPDIR`. Without one it has an empty /tmp, which only Linux can give. */
  temporary?: string | undefined;
  /** With the network come the person's registry settings. Without it there is only loopback. */
  hasNetwork: boolean;
  /** More paths that tools look for below `$HOME`, if they lie in the person's. */
  linked?: string[];
  /** Files in whose place the command sees others. macOS can't do that. */
  replaced?: Array<{ file: string; by: string }>;
};

export type Access = 'read' | 'write' | 'hide';

/** `place` has no symbolic link in it, and `named` is the path as it was given. */
export type PathRule = { place: string; named: string; access: Access };

export const isWithin = (inner: string, outer: string): boolean =>
  path.join(inner, '/').startsWith(path.join(outer, '/'));

/** Undefined for a path that is missing or out of this user's reach. */
export function realPath(named: string): string | undefined {
  return fs.existsSync(named) ? fs.realpathSync.native(named) : undefined;
}

/** `rules` are in the order that `pathRules` gives. What no rule covers can be read. */
export function accessAt(place: string, rules: PathRule[]): Access {
  return rules.findLast((rule) => isWithin(place, rule.place))?.access ?? 'read';
}

/** Homes, other disks (on WSL, the Windows home), and the folders where programs keep their sockets. */
const PRIVATE_FOLDERS = '/home /root /Users /mnt /media /Volumes /run /var/run /tmp /var/tmp'.split(' ');
const PRIVATE_VARIABLES = /^(XDG_(CONFIG|DATA|STATE|CACHE)_HOME|XDG_RUNTIME_DIR|GNUPGHOME|SSH_AUTH_SOCK)$/;

function privatePlaces(): string[] {
  const named = Object.entries(process.env).flatMap(([name, value]) => (PRIVATE_VARIABLES.test(name) && value) || []);
  return [os.homedir(), os.tmpdir(), ...PRIVATE_FOLDERS, ...named].filter((each) => path.dirname(each) !== each);
}

export const isAlwaysHidden = (place: string): boolean =>
  ['/', ...privatePlaces()].some((each) => realPath(each) === place);

/** Outer paths come first, so that a later rule overrides an earlier one. */
export function pathRules(policy: Policy, tools: string[]): PathRule[] {
  const rulesFor = (access: Access, paths: string[]): PathRule[] =>
    [...new Set(paths)].flatMap((named) => {
      const place = path.isAbsolute(named) && realPath(named);
      return place ? { place, named: path.resolve(named), access } : [];
    });
  // Git runs what a repository's settings name, so a command must not point the worktree at a repository of its own.
  const gitPointers = policy.writable
    .map((folder) => path.join(folder, '.git'))
    .filter((each) => fs.existsSync(each) && !fs.lstatSync(each).isSymbolicLink());
  // For one and the same path the last of these wins: a project that is the home folder doesn't uncover it.
  return [
    ...rulesFor('read', [...tools, ...policy.readable]),
    ...rulesFor('write', [...policy.writable, policy.home]),
    ...rulesFor('read', gitPointers),
    ...rulesFor('hide', [...privatePlaces(), ...policy.hidden]),
  ].sort((left, right) => left.place.length - right.place.length);
}
