// The sandbox on macOS: the rules as a profile for sandbox-exec, in which a later line overrides an earlier one.
import type { Access, PathRule } from './policy.ts';

const services = (...names: string[]): string =>
  `(allow mach-lookup ${names.map((name) => `(global-name "com.apple.${name}")`).join(' ')})`;

/** No service that starts programs or opens the keychain is among these. */
const BASE = [
  '(version 1)',
  '(deny default)',
  '(allow process-exec process-fork sysctl-read ipc-posix-sem ipc-posix-shm pseudo-tty user-preference-read file-read*)',
  '(allow signal (target same-sandbox))',
  '(allow process-info* (target same-sandbox))',
  '(allow file-write-data file-ioctl (regex #"^/dev/(null|zero|tty|ptmx|dtracehelper|ttys[0-9]+|fd/[0-9]+)$"))',
  services('system.opendirectoryd.libinfo', 'system.opendirectoryd.membership', 'system.notification_center'),
  services('system.logger', 'logd', 'bsd.dirhelper', 'FSEvents'),
  '(allow system-socket (socket-domain AF_UNIX))',
];

const LOOPBACK = [
  '(allow network-bind network-inbound (local ip "localhost:*"))',
  '(allow network-outbound (remote ip "localhost:*"))',
];

const NETWORK = [
  '(allow system-socket)',
  '(allow network-bind network-inbound (local ip "*:*"))',
  '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))',
  services('SystemConfiguration.configd', 'SystemConfiguration.DNSConfiguration', 'networkd', 'trustd.agent'),
];

const SOCKETS = 'network-bind network-outbound';
const LINES: Record<Access, (filter: string) => string> = {
  read: (filter) => `(allow file-read* ${filter}) (deny file-write* ${filter})`,
  write: (filter) => `(allow file-read* file-write* ${SOCKETS} ${filter})`,
  hide: (filter) => `(deny file-read* file-write* ${SOCKETS} ${filter})`,
};

/** Paths are passed as parameters, so that no character in one can be read as part of the profile. */
export function seatbeltArguments(rules: PathRule[], hasNetwork: boolean): string[] {
  const profile = [
    ...BASE,
    ...(hasNetwork ? NETWORK : LOOPBACK),
    ...rules.map(({ access }, index) => LINES[access](`(subpath (param "PATH${index}"))`)),
    // Resolving a path looks at each folder and link on the way, the hidden ones too.
    '(allow file-read-metadata (vnode-type DIRECTORY) (vnode-type SYMLINK))',
  ];
  return [...rules.flatMap(({ place }, index) => ['-D', `PATH${index}=${place}`]), '-p', profile.join('\n')];
}
