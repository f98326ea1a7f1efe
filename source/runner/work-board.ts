// Where a runner starts. What would stop every try is said at once, and not hours later in some task's history.

import { chooseTemplate } from '../agents/prompt/compose.ts';
import { checkSyntax } from '../agents/prompt/render.ts';
import { requireUpstream, targetForPullRequests } from '../operations/landing/upstream.ts';
import { requireWholeBoard } from '../operations/recovery/rewound-board.ts';
import { requireSandbox } from '../operations/sandbox/choice.ts';
import type { Session } from '../operations/session.ts';
import type { WorkPlan } from '../operations/team/start.ts';
import { projectCheckFor, setupFor } from '../operations/trust/commands.ts';
import { readBoard } from '../operations/waits/follow.ts';
import { findTarget } from '../operations/workspace/target.ts';
import { requireReports } from './budget.ts';
import { Notifier } from './notifier.ts';
import type { RunEvent, RunOptions, RunReport, TeamOptions } from './options.ts';
import { requireProgram } from './program.ts';
import { RunState } from './run-state.ts';
import { Scheduler } from './scheduler.ts';

async function planTeam(
  { root }: Session,
  { folder, tries, clients, words, budgets = {} }: RunOptions,
  team: TeamOptions,
): Promise<WorkPlan> {
  const { check, setup, checkTimeoutSeconds, isPushed } = team;
  const sandbox = { sandboxFlag: team.sandboxFlag, isByClient: clients.some(Boolean) || undefined };
  const settings = { ...sandbox, check, setup, checkTimeoutSeconds, tries, isPushed, checks: team.checks ?? team.jobs };
  for (const client of clients) {
    (await client?.loadDriver())?.checkWords?.(words);
    await requireReports(budgets, client);
  }
  if (team.reviewer && team.reviewer !== 'same') {
    requireProgram(team.reviewer.name, folder);
    await requireReports(budgets, team.reviewer);
  }
  projectCheckFor(root, settings);
  setupFor(root, settings);
  await requireSandbox(root, settings);
  const local = await findTarget(root, folder, team.into);
  if (isPushed) await requireUpstream(local);
  const target = team.land === 'pr' ? await targetForPullRequests(root, local) : local;
  return { target, settings, startedBy: 'runner', isAhead: team.isAhead };
}

export async function workBoard(session: Session, options: RunOptions): Promise<RunReport> {
  const { clients, words, folder, template, team } = options;
  await readBoard(session.root);
  for (const client of clients) requireProgram(client?.program ?? client?.name ?? words[0] ?? '', folder);
  await checkSyntax(chooseTemplate(session.root, template));
  const plan = team && (await planTeam(session, options, team));
  const isUnchecked = plan !== undefined && !projectCheckFor(session.root, plan.settings);
  options.onEvent({ kind: 'ready', name: session.actor.name, into: plan?.target.into, isUnchecked });
  const notifier = options.notify === undefined ? undefined : new Notifier(session.root, options.notify, options);
  const onEvent = (event: RunEvent): void => {
    options.onEvent(event);
    notifier?.hear(event);
  };
  let report: RunReport | undefined;
  try {
    const run = new RunState({ ...session, runsSince: Date.now() }, { ...options, onEvent }, plan);
    // A later rewind is judged against this first look.
    await requireWholeBoard(run.session).catch(() => {});
    report = await new Scheduler(run).work();
    return report;
  } finally {
    await notifier?.close(report);
  }
}
