// Starting a planner from the interactive board. Its runner stays for answers and revisions, until the plan is settled.
import { requirePerson } from '../../model/rules/guards.ts';
import type { TaskSummary } from '../../model/summary.ts';
import { type AgentChoice, agentArguments } from '../../model/team/team-choice.ts';
import { readTeamChoice, saveTeamChoice } from '../../store/work/launches.ts';
import type { Session } from '../session.ts';
import { removeTask } from '../tasks/archive.ts';
import { editTask } from '../tasks/content.ts';
import { launchRunner } from '../team/launch.ts';
import { addPlanningTask, newPlannerName } from './add.ts';

/** For a new goal, or a planning task that is there. Gives the task's ID. */
export async function launchPlanner(
  session: Session,
  goal: string | TaskSummary,
  choice: AgentChoice,
): Promise<number> {
  requirePerson(session, 'start a planner');
  const [{ root }, agent] = [session, agentArguments(choice)];
  const isNew = typeof goal === 'string';
  const name = (!isNew && goal.claimedBy) || newPlannerName();
  const { task } = await (isNew
    ? addPlanningTask(session, { goal }, name)
    : editTask(session, goal.id, { isDraft: false }));
  try {
    await launchRunner(root, ['run', '--json', `--task=${task.id}`, `--as=${name}`, '--tries=1', ...agent]);
  } catch (error) {
    // The form comes back with the goal, and would add it a second time.
    if (isNew) await removeTask(session, task.id);
    throw error;
  }
  // Until a team has been chosen, its form starts from the planner's agent.
  if (!readTeamChoice(root)?.jobs) saveTeamChoice(root, choice);
  return task.id;
}
