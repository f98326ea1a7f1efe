import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';

/** Short, because whoever stops the runner may soon lose patience too, and the claim must be released before that. */
const GRACE_MS = 3000;
const POLL_MS = 25;

/** False if the group has no process left. */
function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/** Clients give each shell command a process group of its own, so the agent's group is not enough. */
async function groupsUnder(leader: number): Promise<number[]> {
  const { stdout = '' } = await execa('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid='], { reject: false });
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set([leader]);
  const groups = new Set([leader]);
  for (const member of family) {
    for (const [id, parent, group] of rows) {
      if (parent !== member || !id || !group) continue;
      family.add(id);
      groups.add(group);
    }
  }
  return [...groups];
}

/** Ends a process that was started detached, and all that it started: politely, and after a while by force. */
export async function endProcessTree(leader: number, isRunning: boolean): Promise<void> {
  if (process.platform === 'win32') {
    if (isRunning) await execa('taskkill', ['/pid', String(leader), '/t', '/f'], { reject: false });
    return;
  }
  let groups = (isRunning ? await groupsUnder(leader) : [leader]).filter((group) => signalGroup(group, 'SIGTERM'));
  for (const deadline = Date.now() + GRACE_MS; groups.length > 0 && Date.now() < deadline; ) {
    await sleep(POLL_MS);
    groups = groups.filter((group) => signalGroup(group, 0));
  }
  for (const group of groups) signalGroup(group, 'SIGKILL');
}
