// The client's event, from stdin.
import { withCommas } from '../../model/text.ts';

export type HookErrorCode = 'invalid_hook_input' | 'context_too_large';

/** A failure that only the hook has. */
export class HookError extends Error {
  constructor(
    readonly code: HookErrorCode,
    reason: string,
  ) {
    super(reason);
  }
}

export type Client = 'claude' | 'codex';

export type HookEvent = {
  name: string;
  cwd?: string | undefined;
  sessionId?: string | undefined;
  /** Only a subagent has one. */
  agentId?: string | undefined;
};

/** An event that can't be used still has a name, since clients drop a reply that names another. */
export type EventReading = { event: HookEvent; error?: HookError };

export type EventLimits = { bytes: number; milliseconds: number };

const DEFAULT_NAME = 'PostToolUse';

function readInput({ bytes, milliseconds }: EventLimits): Promise<{ input: Buffer; excess?: string }> {
  const { stdin } = process;
  if (stdin.isTTY) return Promise.resolve({ input: Buffer.alloc(0) });
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const finish = (excess?: string): void => {
      clearTimeout(timer);
      stdin.destroy();
      resolve({ input: Buffer.concat(chunks), excess });
    };
    const timer = setTimeout(finish, milliseconds, 'The event did not end within the limit of 10 s.');
    stdin.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > bytes) finish(`The event is larger than the limit of ${withCommas(bytes)} bytes.`);
    });
    stdin.on('end', finish).on('error', () => finish());
  });
}

function parseFields(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text || '{}');
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? { ...value } : undefined;
  } catch {
    return undefined;
  }
}

export async function readEvent(limits: EventLimits): Promise<EventReading> {
  const { input, excess } = await readInput(limits);
  const text = input.toString().trim();
  const fields = excess ? undefined : parseFields(text);
  if (!fields) {
    const find = (key: string): string | undefined => new RegExp(`"${key}"\\s*:\\s*"([\\w-]+)"`).exec(text)?.[1];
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
  return {
    event: {
      name: textOf(fields.hook_event_name) ?? DEFAULT_NAME,
      cwd: textOf(fields.cwd),
      sessionId: textOf(fields.session_id),
      agentId: textOf(fields.agent_id),
    },
  };
}
