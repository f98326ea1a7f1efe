// How a command in an agent's sandbox asks its runner for something. Sandboxes refuse sockets, so it uses files.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ensurePrivateFolder, readState, removeOldEntries, saveState, workPath } from './place.ts';

const POLL_MS = 50;
const READ_BYTES = 64 * 1024;
const REQUEST_LINE = /^([\da-f-]{36}) (.*)$/gm;

const requestsIn = (folder: string): string => path.join(folder, 'open', 'requests');

/** The agent may write to `open`, and to nothing else in `folder`. */
export type Relay = { folder: string; open: string; close: () => Promise<void> };

/** `answer` gets one request at a time, as text that the agent wrote. */
export function openRelay(root: string, answer: (request: string, closed: AbortSignal) => Promise<unknown>): Relay {
  removeOldEntries(workPath(root, 'relay'));
  const folder = workPath(root, 'relay', randomUUID());
  const open = path.dirname(requestsIn(folder));
  ensurePrivateFolder(open);
  // Opened once, so that no link or pipe that the agent puts in its place is ever followed.
  const descriptor = fs.openSync(requestsIn(folder), 'wx+');
  const closing = new AbortController();
  async function serve(): Promise<void> {
    const buffer = Buffer.alloc(READ_BYTES);
    for (let offset = 0; !closing.signal.aborted; await sleep(POLL_MS)) {
      const read = buffer.subarray(0, fs.readSync(descriptor, buffer, 0, READ_BYTES, offset));
      const lines = read.subarray(0, read.lastIndexOf('\n') + 1);
      offset += lines.length;
      for (const [, id = '', request = ''] of lines.toString().matchAll(REQUEST_LINE)) {
        if (!closing.signal.aborted) saveState(path.join(folder, id), await answer(request, closing.signal), false);
      }
    }
  }
  const remove = (): Promise<void> => fs.promises.rm(folder, { recursive: true, force: true });
  const served = serve()
    .finally(() => fs.closeSync(descriptor))
    .finally(remove)
    .catch(() => {});
  async function close(): Promise<void> {
    closing.abort();
    await served;
  }
  return { folder, open, close };
}

/** The relay of this agent's runner. An agent's tests may work other boards, which it doesn't serve. */
export function relayFor(root: string): string | undefined {
  const folder = process.env.AGBOARD_RELAY;
  return folder && path.dirname(folder) === workPath(root, 'relay') ? folder : undefined;
}

/** Undefined if the runner has closed the relay. */
export async function askRelay<Reply>(folder: string, request: unknown): Promise<Reply | undefined> {
  const id = randomUUID();
  fs.appendFileSync(requestsIn(folder), `${id} ${JSON.stringify(request)}\n`);
  for (; fs.existsSync(requestsIn(folder)); await sleep(POLL_MS)) {
    const reply = readState<Reply>(path.join(folder, id));
    if (reply) return reply;
  }
  return undefined;
}
