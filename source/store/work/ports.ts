// Each task's own ports, so that the servers of tasks that run side by side don't collide.
import net from 'node:net';
import path from 'node:path';
import { BoardError } from '../../model/errors.ts';
import { tryLockFile, type WorkLock } from './locks.ts';
import { dataFolder } from './place.ts';

/** Below the ranges from which systems pick ports for outgoing connections. */
const PORTS = { first: 21_000, count: 1000, step: 10 };

/** Without a host to look up, Node binds at once. */
function canListen(port: number): boolean {
  const server = net.createServer().on('error', () => {});
  const { listening } = server.listen({ port, exclusive: true });
  server.close();
  return listening;
}

/** Where nothing may listen, as in a sandbox, there is no telling. */
const areFree = (first: number): boolean =>
  Array.from({ length: PORTS.step }, (_, index) => first + index).every(canListen) || !canListen(0);

/** The first of ten free ports that no live task on this machine has, on any board: `wanted`, or else one not in `promised`. */
export function reservePorts(
  wanted: number | undefined,
  promised: Array<number | undefined>,
): WorkLock & { port: number } {
  const all = Array.from({ length: PORTS.count }, (_, index) => PORTS.first + index * PORTS.step);
  for (const port of [wanted ?? [], all.filter((each) => !promised.includes(each))].flat()) {
    const lock = tryLockFile(path.join(dataFolder(), 'ports', String(port)));
    if (lock && areFree(port)) return { ...lock, port };
    lock?.release();
  }
  throw new BoardError('database_busy', 'A thousand tasks are at work on this machine.', 'Stop some of them.');
}
