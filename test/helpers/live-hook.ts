import { expect } from 'vitest';

/** One conversation's calls of the live hook. Each checks the reply's shape, and gives `{tag, ...json}` or null. */
export function conversation(project, fields = {}, args = ['--agent', 'claude']) {
  return async (more = {}, options = {}) => {
    const event = {
      session_id: 'session-abc123',
      cwd: project.folder,
      hook_event_name: 'PostToolUse',
      ...fields,
      ...more,
    };
    const input = JSON.stringify(event);
    const { stdout, stderr, exitCode } = await project.run(['hook', '--live', ...args], { input, ...options });
    expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
    if (stdout === '') return null;
    const reply = JSON.parse(stdout);
    expect(reply).toEqual({
      hookSpecificOutput: { hookEventName: event.hook_event_name, additionalContext: expect.any(String) },
    });
    const context = reply.hookSpecificOutput.additionalContext;
    expect(Buffer.byteLength(context)).toBeLessThanOrEqual(10_000);
    const [tag, json] = context.split('\n');
    return { tag, ...JSON.parse(json) };
  };
}

export const changes = (news) => ({ tag: 'AGBOARD_CHANGES', cursor: expect.any(String), ...news });
export const ids = (rows) => rows.map(({ id }) => id);
export const SESSION_START = { hook_event_name: 'SessionStart', source: 'compact' };
