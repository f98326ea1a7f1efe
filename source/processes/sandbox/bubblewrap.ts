// The sandbox on Linux: the rules as mounts, in namespaces of the command's own.
import fs from 'node:fs';
import { accessAt, type PathRule, type Policy, realPath } from './policy.ts';

/** Each gets an empty folder in memory, which ends with the command. */
const TEMPORARY = ['/tmp', '/var/tmp'];

/** A read-only mount doesn't stop a connection to a socket, so those that are in sight get covered. */
function socketsInSight(rules: PathRule[]): string[] {
  const bound = fs.readFileSync('/proc/net/unix', 'utf8').match(/(?<=\d )\/.*/g) ?? [];
  return [...new Set(bound)]
    .flatMap((named) => realPath(named) ?? [])
    .filter((place) => accessAt(place, rules) === 'read' && !rules.some((rule) => rule.place === place))
    .filter((place) => !place.startsWith('/dev/') && fs.statSync(place, { throwIfNoEntry: false })?.isSocket());
}

const cover = (file: string): string[] => ['--ro-bind', '/dev/null', file];

export function bubblewrapArguments(
  rules: PathRule[],
  hasNetwork: boolean,
  replaced: Policy['replaced'] = [],
): string[] {
  const mounts: string[] = [];
  const emptied: string[] = [];
  for (const [index, { place, access }] of rules.entries()) {
    const isOverridden = rules.slice(index + 1).some((later) => later.place === place);
    const outer = rules.filter((rule) => rule.place.length < place.length);
    // Hidden folders are all mounted, so that one inside /tmp is no more writable than one elsewhere.
    if (isOverridden || (access === 'read' && accessAt(place, outer) === 'read')) continue;
    if (access !== 'hide') mounts.push(access === 'read' ? '--ro-bind' : '--bind', place, place);
    else if (!fs.statSync(place).isDirectory()) mounts.push(...cover(place));
    else {
      mounts.push('--tmpfs', place);
      if (!TEMPORARY.includes(place)) emptied.push(place);
    }
  }
  // A path that leads through a link in a hidden folder would otherwise be missing under the name that tools know.
  const links = new Map<string, string>();
  for (const { named, place, access } of rules.toSorted((left, right) => left.named.length - right.named.length)) {
    const isLinked = [...links.keys()].some((link) => `${named}/`.startsWith(`${link}/`));
    if (access !== 'hide' && named !== place && !isLinked && accessAt(named, rules) === 'hide') links.set(named, place);
  }
  return [
    // Without --cap-drop, a command of root's could undo the mounts.
    ...['--unshare-all', ...(hasNetwork ? ['--share-net'] : []), '--cap-drop', 'ALL'],
    ...['--die-with-parent', '--new-session', '--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
    ...mounts,
    ...replaced.flatMap(({ file, by }) => ['--ro-bind', by, fs.realpathSync(file)]),
    ...[...links].flatMap(([named, place]) => ['--symlink', place, named]),
    ...socketsInSight(rules).flatMap(cover),
    ...emptied.flatMap((place) => ['--remount-ro', place]),
    '--',
  ];
}

/** What to do about a bubblewrap that is missing, or that failed with `output`. */
export function bubblewrapRemedy(output: string | undefined): string {
  if (output === undefined)
    return 'Install it with `sudo apt install bubblewrap`, or the same with dnf, pacman or zypper.';
  const setting = (name: string): string | false =>
    fs.existsSync(`/proc/sys/${name}`) && fs.readFileSync(`/proc/sys/${name}`, 'utf8').trim();
  if (setting('kernel/apparmor_restrict_unprivileged_userns') === '1') {
    const profile = 'profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }';
    return `AppArmor must allow it: \`echo 'abi <abi/4.0>, ${profile}' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap\`.`;
  }
  if (setting('kernel/unprivileged_userns_clone') === '0')
    return 'Enable user namespaces with `sudo sysctl kernel.unprivileged_userns_clone=1`.';
  if (setting('user/max_user_namespaces') === '0')
    return 'Enable user namespaces with `sudo sysctl user.max_user_namespaces=10000`.';
  return 'A container must allow namespaces: `docker run --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`.';
}
