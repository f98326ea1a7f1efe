// A client's process, as JSON messages of one line each in both directions.
import { setTimeout as sleep } from 'node:timers/promises';
import { inMebibytes } from '../../model/limits.ts';
import { shorten } from '../../text/length.ts';
import type { AgentProcess, DriverHost, DriverResult, Outage } from '../driver.ts';

const LINE_BYTES = 32 * 2 ** 20;
const SILENT_START_SECONDS = 120;
/** For a client to save its conversation and exit by itself. */
const CLOSING_MS = 5000;
const SHOWN_LENGTH = 500;
const LINE_FEED = 10;

export type Message = Record<string, unknown>;

export class Channel {
  /** How the client broke the protocol. It completes "The agent …". */
  private fault: string | undefined;

  constructor(
    readonly agent: AgentProcess,
    private readonly host: DriverHost,
  ) {
    // A client that has died shows in the end of its output, so a failed write needs no report of its own.
    agent.stdin.on('error', () => {});
  }

  send(message: object): void {
    if (this.agent.stdin.writable) this.agent.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** Ends the client for breaking the protocol. */
  fail(fault: string): void {
    this.fault ??= fault;
    void this.agent.end();
  }

  private async *lines(): AsyncGenerator<string> {
    let [pieces, size]: [Buffer[], number] = [[], 0];
    for await (let chunk of this.agent.stdout as AsyncIterable<Buffer>) {
      while (chunk.length > 0) {
        const piece = chunk.subarray(0, chunk.indexOf(LINE_FEED) + 1 || chunk.length);
        chunk = chunk.subarray(piece.length);
        pieces.push(piece);
        size += piece.length;
        if (size > LINE_BYTES) {
          this.host.report({ kind: 'output', text: `${Buffer.concat(pieces, SHOWN_LENGTH)}…` });
          return this.fail(`sent a line longer than the limit of ${inMebibytes(LINE_BYTES)}`);
        }
        if (piece.at(-1) !== LINE_FEED) continue;
        yield Buffer.concat(pieces).toString().trim();
        [pieces, size] = [[], 0];
      }
    }
    yield Buffer.concat(pieces).toString().trim();
  }

  /** Plain text is only logged, since wrappers and clients print notices. Broken JSON is a lost message, and a fault. */
  private parse(line: string): Message | undefined {
    try {
      if (line.startsWith('{')) return JSON.parse(line);
    } catch {
      this.fail('sent a line that is not valid JSON');
    }
    if (line) this.host.report({ kind: 'output', text: shorten(line, SHOWN_LENGTH) });
    return undefined;
  }

  /** Ends with the client's output, or at its first fault. */
  async *messages(): AsyncGenerator<Message> {
    const silence = setTimeout(
      () => this.fail(`did not answer within ${SILENT_START_SECONDS} s of its start`),
      SILENT_START_SECONDS * 1000,
    );
    try {
      for await (const line of this.lines()) {
        const message = this.parse(line);
        if (this.fault) return;
        if (!message) continue;
        clearTimeout(silence);
        yield message;
      }
    } catch {
      // The pipe broke, which `lost` reports as the process's end.
    } finally {
      clearTimeout(silence);
    }
  }

  /** Lets the client finish by itself, and ends it if it won't. */
  async close(): Promise<void> {
    this.agent.stdin.end();
    await Promise.race([this.agent.exited, sleep(CLOSING_MS, undefined, { ref: false })]);
    await this.agent.end();
  }

  /** The result of a try whose messages ended before its turn did. */
  async lost(): Promise<DriverResult> {
    await this.close();
    return failed(this.fault ?? `${(await this.agent.exited).ending} before it finished its turn`);
  }
}

export const FINISHED: DriverResult = { ending: 'finished its turn', isCleanExit: true };
export const ASKED: DriverResult = { ending: 'asked a question', isCleanExit: true };

/** An ending goes into the task's history, so it must hold nothing that the client printed. That is for the log. */
export const failed = (ending: string): DriverResult => ({ ending, isCleanExit: false });

const OUTAGE_ENDINGS = { limit: 'met a usage limit', login: 'is not logged in', billing: 'has a billing problem' };

export function outOfService(cause: Outage['cause'], until: string | null = null): DriverResult {
  return { ...failed(OUTAGE_ENDINGS[cause]), outage: { cause, until } };
}
