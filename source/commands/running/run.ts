import { randomBytes } from 'node:crypto';
import { type Call, ifGiven, readValue, taskIdOf, usageError } from '../../cli/call.ts';
import { defineCommand } from '../../cli/command.ts';
import { grouped, namesOf } from '../../cli/flags.ts';
import { stdoutStream, tell } from '../../cli/output.ts';
import { resolveActor } from '../../clients/actor.ts';
import { CLIENT_NAMES, CLIENTS } from '../../clients/index.ts';
import { BoardError } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { LAND_MODES } from '../../model/team/work.ts';
import { CONCERN_KINDS, type ConcernKind } from '../../model/work/concerns.ts';
import { type RunOptions, STOP_CAUSES, type TeamOptions } from '../../runner/options.ts';
import { TAKING_FLAGS, takingFilter } from '../shared-flags.ts';
import { commandOf, SANDBOX, sandboxFlagOf, stopSignal } from '../team/progress.ts';
import { INTO, SETUP } from '../team/work.ts';
import { AGENT, budgetsOf, clientsOf, DRIVER_FLAGS, REVIEWER, reviewerOf } from './agent-flags.ts';
import { TEMPLATE, templateOf } from './prompt.ts';
import { printEvent, reportText, teamReportText } from './run-display.ts';

/** These need --jobs. */
const TEAM_FLAGS = {
  ...grouped('Checking, with --jobs', {
    check: { value: 'COMMAND', help: 'A shell command that must pass before work lands' },
    'check-timeout': { value: 'SECONDS', help: 'When a check or a setup counts as failed; 1,800 by default' },
    checks: {
      value: 'N',
      help: 'How many checks run at once; as many as --jobs by default, and 1 if they share a database',
    },
    setup: SETUP,
    sandbox: SANDBOX,
    reviewer: REVIEWER,
  }),
  ...grouped('Landing, with --jobs', {
    land: {
      value: 'WHEN',
      choices: LAND_MODES,
      help: 'After your review (the default), as soon as the check passes, or by a pull request',
    },
    accept: {
      value: 'KIND',
      choices: CONCERN_KINDS,
      isRepeatable: true,
      help: 'Let work through despite concerns of this kind',
    },
    ahead: { help: 'Start a task on top of its dependencies while they wait for your review' },
    into: INTO,
    push: { help: "Push each landing to the target's upstream first, and follow what others push there" },
  }),
  ...grouped('Permissions and cost, with --jobs', DRIVER_FLAGS),
};

const FLAGS = {
  ...grouped('Agents', {
    agent: AGENT,
    jobs: { value: 'N', help: `Run up to ${LIMITS.jobs} agents at once, each task in a worktree of its own` },
    template: TEMPLATE,
    notify: {
      value: 'COMMAND',
      help: 'A shell command that gets each question, request, review, pause and finish, as JSON on stdin',
    },
  }),
  ...TEAM_FLAGS,
  ...grouped('Which tasks', {
    ...TAKING_FLAGS,
    task: { value: 'ID', help: 'Take only this task, and stop when it is Done or taken from agents' },
  }),
  ...grouped('When to stop', {
    once: { help: 'Stop after the agent has run once' },
    'idle-timeout': { value: 'SECONDS', help: 'Stop when no task has been ready for this long' },
    'task-timeout': { value: 'SECONDS', help: 'End an agent that runs longer, as a failed try' },
    tries: { value: 'N', help: 'Failed tries before you are asked; 2 by default' },
  }),
};

export const command = defineCommand({
  args: '[COMMAND…]',
  summary: 'Work through the board with an agent, unattended',
  details:
    'Claims one task after another and starts the agent on each. The words after -- are the command of any agent, which gets the prompt on stdin; with --agent they are more arguments for that client, such as its permissions. With --jobs, each task gets a worktree, and is Done only when its work has passed the check and landed.',
  flags: FLAGS,
  examples: [
    'agboard run --once --idle-timeout 1 -- cat',
    `agboard run --jobs 4 --agent ${CLIENT_NAMES[0]} --check "npm test" --land auto`,
    ...CLIENTS.flatMap(({ name, exampleWords }) =>
      exampleWords ? `agboard run --agent ${name} -- ${exampleWords}` : [],
    ),
  ],
  output:
    "{agent, stoppedBy, tries, waiting} at the end. The agent's own output goes to stderr, or with --jobs to its log",
  schema: ({ z, text, taskId, usage, concerns }) =>
    z.object({
      agent: text,
      stoppedBy: z.enum(STOP_CAUSES),
      tries: z.array(
        z.object({
          taskId,
          title: text,
          outcome: text,
          cause: z.optional(text),
          landed: z.optional(text),
          pullRequest: z.optional(text),
          isHeldUp: z.optional(z.boolean()),
          concerns: z.optional(concerns),
          usage: z.optional(usage),
        }),
      ),
      waiting: z.array(taskId),
    }),
  async run(call) {
    if (process.env.AGBOARD_WORKTREE) {
      throw new BoardError(
        'human_only',
        'An agent of a team may not start a runner.',
        'Add the work to the board instead.',
      );
    }
    const clients = clientsOf(call);
    const [client] = clients;
    const team = teamOf(call);
    const givenName = call.flags.as ?? (process.env.AGBOARD_AGENT || undefined);
    // Runners started from one shell or one conversation must still differ.
    const name =
      givenName ?? `${clients.length > 1 ? 'team' : (client?.name ?? 'runner')}-${randomBytes(3).toString('hex')}`;
    const session = { actor: resolveActor({ actor: 'ai', as: name }, () => 'ai'), root: await call.root() };
    const live = team && process.stderr.isTTY ? (await import('./live-rows.ts')).liveRows(process.stderr) : undefined;
    const runEnded = new AbortController();
    const mayAsk = live && process.stdin.isTTY && !call.flags['no-ask'];
    const askAboutSandbox =
      mayAsk &&
      (await import('../team/sandbox-question.ts')).askingBeside(live, session.root, call.cwd, runEnded.signal);
    const options: RunOptions = {
      clients,
      words: call.args,
      folder: call.cwd,
      team,
      filter: await takingFilter(call),
      onlyTask: await onlyTaskOf(call),
      template: await templateOf(call),
      tries: call.wholeNumber('tries', 1, MOST_TRIES),
      output: call.flags.json ? process.stderr : stdoutStream(),
      isOnce: call.flags.once,
      idleTimeoutSeconds: call.seconds('idle-timeout'),
      taskTimeoutSeconds: call.seconds('task-timeout'),
      budgets: budgetsOf(call),
      deniesRequests: call.flags['no-ask'],
      notify: commandOf(call, 'notify'),
      isNameLasting: givenName !== undefined,
      signal: stopSignal(),
      onEvent(event) {
        (live?.onEvent ?? printEvent)(event);
        if (event.kind === 'waiting' && askAboutSandbox) askAboutSandbox();
        // An unattended client refuses whatever it would have asked about, and so fails at every task.
        if (event.kind === 'ready' && !team && client && call.args.length === 0) {
          tell(
            "The agent has only the permissions in its client's settings. To give it more, see `agboard run --help`.",
          );
        }
      },
    };
    if (live && (await (await import('../../operations/team/launch.ts')).takeSyncTip(session.root))) {
      tell(
        'Tip: switching branches or `git clean` can rewind the board while agents work. `agboard sync init` prevents that.',
      );
    }
    const { workBoard } = await import('../../runner/work-board.ts');
    const report = await workBoard(session, options).finally(() => {
      runEnded.abort();
      live?.close();
    });
    const exitCode = options.signal.reason ?? (['failures', 'target_red'].includes(report.stoppedBy) ? 1 : 0);
    const text = team && !call.flags.json ? await teamReportText(session.root, report) : reportText(report);
    return { json: report, text: () => text, exitCode };
  },
});

const MOST_TRIES = 100;

function teamOf(call: Call<typeof FLAGS>): TeamOptions | undefined {
  const jobs = call.wholeNumber('jobs', 1, LIMITS.jobs);
  if (jobs === undefined) {
    const stranger = namesOf(TEAM_FLAGS).find((flag) => call.has(flag));
    if (stranger)
      throw usageError(`--${stranger} needs --jobs.`, 'Add `--jobs 1` or more, which gives each task a worktree.');
    return undefined;
  }
  if (call.flags.push && call.flags.land === 'pr')
    throw usageError("--push and --land pr don't go together.", 'Keep one of them.');
  const modeOf = (text: string): TeamOptions['land'] | undefined =>
    LAND_MODES.find((mode) => mode === text.toLowerCase());
  const kindOf = (text: string): ConcernKind | undefined =>
    CONCERN_KINDS.find((kind) => kind === text.trim().toLowerCase());
  return {
    jobs,
    land: readValue(call.flags.land ?? 'review', modeOf, 'way to land', `one of ${LAND_MODES.join(', ')}`),
    into: call.flags.into,
    isAhead: call.flags.ahead,
    reviewer: ifGiven(call.flags.reviewer, reviewerOf),
    accepted: call.flags.accept
      .flatMap((typed) => typed.split(','))
      .map((typed) => readValue(typed, kindOf, 'kind of concern', `one of ${CONCERN_KINDS.join(', ')}`)),
    checks: call.wholeNumber('checks', 1, LIMITS.jobs),
    isPushed: call.flags.push || undefined,
    check: commandOf(call, 'check'),
    setup: commandOf(call, 'setup'),
    sandboxFlag: sandboxFlagOf(call),
    checkTimeoutSeconds: call.seconds('check-timeout'),
  };
}

async function onlyTaskOf(call: Call<typeof FLAGS>): Promise<RunOptions['onlyTask']> {
  const typed = call.flags.task;
  if (typed === undefined) return undefined;
  const { showTask } = await import('../../operations/reading/show.ts');
  const { id, uid } = await showTask(await call.root(), taskIdOf(typed));
  return { taskId: id, uid };
}
