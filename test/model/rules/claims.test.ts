import { expect, test } from 'vitest';
import { claim } from '../../../source/model/rules/claims.ts';
import { agent, taskWith } from '../../helpers/rules.ts';

test.each([
  ['builder', 'go on with it'],
  ['tester', 'give its name with --as'],
])('a claim by %s of what builder runs is refused with advice that fits', (name, advice) => {
  const task = taskWith({ taskStatus: 'doing', agentStatus: 'running', claimedBy: 'builder' });
  expect(() => claim(task, agent, { name, blockedBy: [] })).toThrow(
    expect.objectContaining({ code: 'task_claimed', reason: expect.stringContaining(advice) }),
  );
});
