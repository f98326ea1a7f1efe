// A team whose agents are the clients' stand-ins.
import { expect } from 'vitest';
import { SCHEMA_KIT } from '../../source/cli/schema-kit.ts';
import { listAgents } from '../../source/operations/team/agents.ts';
import { standIns } from '../clients/stand-ins/install.ts';
import { COMMANDS } from './catalog.ts';
import { teamProject, until } from './team.ts';

export const FINISH = { shell: 'agboard mv $AGBOARD_TASK done' };

export async function drivenTeam(tasks, plan) {
  const team = await teamProject(tasks);
  const stage = standIns(plan);
  Object.assign(team.env, stage.env);
  const start = (...flags) =>
    team.run(['run', '--json', ...(flags.includes('--jobs') ? [] : ['--jobs', 1]), '--land', 'auto', ...flags]);
  const reportOf = async (runner) => {
    const { stdout, stderr, exitCode } = await runner;
    expect(exitCode, stderr).toBe(0);
    const report = JSON.parse(stdout);
    return { ...report, stderr, outcomes: report.tries.map(({ taskId, outcome }) => `${taskId} ${outcome}`) };
  };
  return {
    ...team,
    stage,
    start,
    reportOf,
    work: (...flags) => reportOf(start(...flags)),
    task: async (id) => (await team.json('show', id)).task,
    /** The request that the first agent is waiting with. */
    request: () => until(() => listAgents(team.root)[0].permission ?? expect.fail('No request')),
    async settle(name, ...args) {
      const printed = await team.asPerson(name, ...args);
      expect(
        COMMANDS.find((each) => each.name === name)
          .schema(SCHEMA_KIT)
          .parse(printed),
      ).toEqual(printed);
      return printed;
    },
  };
}
