// The line of work that waits to land, shared by all processes. A ticket counts while its kernel lock is held.
import { createHash } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import type { CheckResult } from '../../model/team/work.ts';
import type { RedTarget, Ticket } from '../../model/work/line.ts';
import { isLocked, tryLockFile, type WorkLock, withWorkLock } from './locks.ts';
import { fileNameOf, namesIn, readState, saveState, statesIn, workPath } from './place.ts';

/** Tickets of this process tell each other of a change at once. Those of others are found by looking. */
const changes = new EventEmitter().setMaxListeners(0);
const LOOK_MS = 150;

export class PlaceInLine {
  ticket: Ticket;
  private hasNews = false;
  private readonly hear = (): void => {
    this.hasNews = true;
  };

  private constructor(
    private readonly file: string,
    private readonly lock: WorkLock | undefined,
    uid: string,
  ) {
    this.ticket = { uid };
    changes.on('change', this.hear);
  }

  /** Numbers are given out in turn, so that nobody can appear ahead of a ticket that thinks itself first. */
  static take(root: string, into: string, uid: string): Promise<PlaceInLine> {
    const folder = workPath(root, 'line', fileNameOf(into));
    return withWorkLock(root, 'line', async () => {
      const names = namesIn(folder);
      const isDead = (name: string): boolean => !isLocked(path.join(folder, `${Number.parseInt(name, 10)}.lock`));
      for (const name of names.filter(isDead)) fs.rmSync(path.join(folder, name), { force: true });
      const file = path.join(folder, String(Math.max(0, ...names.map((name) => Number.parseInt(name, 10) || 0)) + 1));
      return new PlaceInLine(file, tryLockFile(`${file}.lock`), uid);
    });
  }

  /** Front first. Nothing can be built behind an unbuilt ticket, so those before that one are not read. */
  ahead(): Ticket[] {
    const [folder, own] = [path.dirname(this.file), Number(path.basename(this.file))];
    const numbers = namesIn(folder).flatMap((name) => (name.endsWith('.lock') ? Number.parseInt(name, 10) : []));
    const files = numbers
      .filter((each) => each < own)
      .sort((left, right) => left - right)
      .map((each) => path.join(folder, String(each)));
    const tickets: Ticket[] = [];
    for (const file of files.reverse()) {
      if (!isLocked(`${file}.lock`)) continue;
      tickets.unshift(readState<Ticket>(file) ?? { uid: '' });
      if (!tickets[0]?.built) break;
    }
    return tickets;
  }

  show(built: Ticket['built']): void {
    this.ticket = { ...this.ticket, built };
    saveState(this.file, this.ticket, false);
    changes.emit('change');
  }

  async untilChange(): Promise<void> {
    const timer = new AbortController();
    const timeout = setTimeout(() => timer.abort(), this.hasNews ? 0 : LOOK_MS);
    await once(changes, 'change', { signal: timer.signal }).catch(() => {});
    clearTimeout(timeout);
    this.hasNews = false;
  }

  leave(): void {
    if (!changes.listeners('change').includes(this.hear)) return;
    changes.off('change', this.hear);
    fs.rmSync(this.file, { force: true });
    this.lock?.release();
    changes.emit('change');
  }
}

/** `facts` are all that a check's result depends on. */
const passFile = (root: string, facts: unknown): string =>
  workPath(root, 'passes', createHash('sha256').update(JSON.stringify(facts)).digest('hex').slice(0, 32));

export const readPass = (root: string, facts: unknown): CheckResult | undefined => readState(passFile(root, facts));
export const savePass = (root: string, facts: unknown, result: CheckResult): void =>
  saveState(passFile(root, facts), result, false);

const redFile = (root: string, into: string): string => workPath(root, 'red', `${fileNameOf(into)}.json`);

export const readRedTarget = (root: string, into: string): RedTarget | undefined => readState(redFile(root, into));
export const allRedTargets = (root: string): RedTarget[] => statesIn(workPath(root, 'red'));
export const saveRedTarget = (root: string, red: RedTarget): void => saveState(redFile(root, red.into), red, false);
export const forgetRedTarget = (root: string, into: string): void => fs.rmSync(redFile(root, into), { force: true });
