// The client's event, from stdin.
import fs from 'node:fs';
import { systemCode } from '../../model/errors.ts';
import { withCommas } from '../../text/numbers.ts';

type HookErrorCode = 'invalid_hook_input' | 'context_too_large' | 'board_unavailable';

/** A failure that only the hook has. `notice` replaces the usual advice to the agent. */
export class HookError extends Error {
  constructor(
    readonly code: HookErrorCode,
    reason: string,
    readonly notice?: string,
  ) {
    super(reason);
  }
}

export type HookEvent = {
  name: string;
  cwd?: string | undefined;
  sessionId?: string | undefined;
  /** Only a subagent has one. */
  agentId?: string | undefined;
};

/** Even an unusable event gets its name read, because clients drop a reply that names a different event. */
type EventReading = { event: HookEvent; error?: HookError };

type EventLimits = { bytes: number; milliseconds: number };

const DEFAULT_NAME = 'PostToolUse';
/** The reply repeats the name, and must stay small. */
const NAME_LENGTH = 100;
const PATH_LENGTH = 4095;
const FILE_NAME_LENGTH = 255;

const CHUNK_BYTES = 64 * 1024;

/** The number of bytes read, 0 at the end, or undefined if there are none yet. */
function readAvailable(chunk: Buffer): number | undefined {
  try {
    return fs.readSync(0, chunk);
  } catch (error) {
    return systemCode(error) === 'EAGAIN' ? undefined : 0;
  }
}

type Input = { input: Buffer; excess?: string };

/** Reads directly, since a stream's events would add a tenth to the hook's time. */
async function readInput({ bytes, milliseconds }: EventLimits): Promise<Input> {
  // Opening `process.stdin` also makes a pipe non-blocking, so one that never closes can't hold up the deadline.
  if (process.stdin.isTTY) return { input: Buffer.alloc(0) };
  const deadline = Date.now() + milliseconds;
  const chunks: Buffer[] = [];
  const cutShort = (excess: string): Input => ({ input: Buffer.concat(chunks), excess });
  for (let size = 0, chunk = Buffer.allocUnsafe(CHUNK_BYTES); ; ) {
    const count = readAvailable(chunk);
    if (count === 0) return { input: Buffer.concat(chunks) };
    if (count === undefined) await new Promise((resolve) => setTimeout(resolve, 1));
    else chunks.push(Buffer.from(chunk.subarray(0, count)));
    size += count ?? 0;
    if (size > bytes) return cutShort(`The event is larger than the limit of ${withCommas(bytes)} bytes.`);
    if (Date.now() > deadline) return cutShort('The event did not end within the limit of 10 s.');
  }
}

function parseFields(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text || '{}');
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? { ...value } : undefined;
  } catch {
    return undefined;
  }
}

function checked(event: HookEvent): EventReading {
  const refused = (fault: string): HookError => new HookError('invalid_hook_input', `The event's ${fault}.`);
  if (event.name.length > NAME_LENGTH) {
    const error = refused(`hook_event_name is longer than ${NAME_LENGTH} characters`);
    return { event: { ...event, name: DEFAULT_NAME }, error };
  }
  const { cwd = '' } = event;
  if (cwd.includes('\0')) return { event, error: refused('cwd holds a NUL character, which no path can') };
  if (cwd.length > PATH_LENGTH || cwd.split(/[\\/]/).some((part) => part.length > FILE_NAME_LENGTH))
    return { event, error: refused('cwd is too long to be a path') };
  return { event };
}

export async function readEvent(limits: EventLimits): Promise<EventReading> {
  const { input, excess } = await readInput(limits);
  const text = input.toString().trim();
  const fields = excess ? undefined : parseFields(text);
  if (!fields) {
    const find = (key: string): string | undefined =>
      new RegExp(`"${key}"\\s*:\\s*"([\\w-]{1,${NAME_LENGTH}})"`).exec(text)?.[1];
    const error = excess
      ? new HookError('context_too_large', excess)
      : new HookError('invalid_hook_input', 'The event on stdin is not a JSON object.');
    return {
      event: {
        name: find('hook_event_name') ?? DEFAULT_NAME,
        sessionId: find('session_id'),
        agentId: find('agent_id'),
      },
      error,
    };
  }
  const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);
  return checked({
    name: textOf(fields.hook_event_name) ?? DEFAULT_NAME,
    cwd: textOf(fields.cwd),
    sessionId: textOf(fields.session_id),
    agentId: textOf(fields.agent_id),
  });
}
