import type { Command } from '../../cli/command.ts';

export const command: Command = {
  args: '[ID]',
  summary: "End a task's agent, or stop the runners (people only)",
  details:
    'The work stays. With an ID the task becomes a draft, so that no runner starts it again until `agboard edit ID --no-draft`.',
  examples: ['agboard stop'],
  output: "{stopped}, the tasks' IDs",
  schema: ({ z, taskId }) => z.object({ stopped: z.array(taskId) }),
  async run(call) {
    const session = await call.session();
    const { listRunners, stopAgent, stopRunners } = await import('../../operations/team/agents.ts');
    if (call.args.length > 0) {
      const stopped = await stopAgent(session, call.taskId);
      const done = `Stopped task ${call.taskId}. It is a draft now, and its work stays.`;
      return {
        json: { stopped },
        text: () => (stopped.length > 0 ? done : `No agent is at work on task ${call.taskId}.`),
      };
    }
    const hadRunner = listRunners(session.root).length > 0;
    const stopped = await stopRunners(session);
    const tasks = stopped.length > 0 ? ` The work on ${stopped.map((id) => `#${id}`).join(', ')} stays.` : '';
    return { json: { stopped }, text: () => (hadRunner ? `Stopped.${tasks}` : 'No runner is at work.') };
  },
};
