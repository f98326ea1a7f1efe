import { defineCommand } from '../../cli/command.ts';
import { withApproval } from '../../clients/actor.ts';
import { taskPath } from '../../model/reports/progress.ts';
import { STAGES } from '../../model/work/stage.ts';

export const command = defineCommand({
  args: 'ID',
  summary: 'Show the whole of a task',
  examples: ['agboard show 1'],
  output: '{task, stage, taskPath}',
  schema: ({ z, task, text }) => z.object({ task, stage: z.enum(STAGES), taskPath: text }),
  async run(call) {
    const id = call.taskId;
    const root = await call.root();
    const { attachmentsOf, showStage, showTask } = await import('../../operations/reading/show.ts');
    const task = await showTask(root, id, await call.actor());
    const json = { task, stage: await showStage(root, task), taskPath: taskPath(root, id) };
    const text = async (): Promise<string> => {
      const page = (await import('../display/task-page.ts')).taskPage(json, attachmentsOf(root, id));
      if (!task.plan?.epicId || !task.submittedAt) return page;
      const { showProposal } = await import('../../operations/plans/proposal.ts');
      const proposal = await showProposal(withApproval(await call.session()), task);
      return `${page}\n\n${(await import('../display/proposal.ts')).proposalText(proposal)}`;
    };
    return { json, text };
  },
});
