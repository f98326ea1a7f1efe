import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { AgentProcess, Assignment, Driver, DriverHost, DriverResult } from '../driver.ts';
import { Channel } from '../driving/channel.ts';
import { notResumed, untrustedNotice } from '../driving/messages.ts';
import { readSettings } from '../driving/settings.ts';
import { modelFlag } from '../launch.ts';
import { Conversation } from './conversation.ts';
import { NO_OWN_WORKTREES } from './launcher.ts';
import { sandboxObstacle, sandboxSettings, variablesScript } from './sandbox.ts';

const PROTOCOL = [
  ['--print', '--verbose'],
  ['--input-format', 'stream-json'],
  ['--output-format', 'stream-json'],
  ['--permission-prompt-tool', 'stdio'],
  ['--replay-user-messages', NO_OWN_WORKTREES],
].flat();

const READ_ONLY = ['--tools=Read,Grep,Glob', '--strict-mcp-config'];

function argsOf({ promptFile, resume, budgetUsd, model, words, access, resultSchema }: Assignment): string[] {
  return [
    ...PROTOCOL,
    // A resumed conversation keeps the prompt that it began with, which keeps its cache. The news is in the message.
    ...['--append-system-prompt-file', promptFile],
    ...(resume ? ['--resume', resume.conversationId] : []),
    ...(budgetUsd ? ['--max-budget-usd', String(budgetUsd)] : []),
    ...modelFlag(model),
    ...words,
    ...(access === 'read' ? READ_ONLY : []),
    ...(resultSchema ? ['--json-schema', JSON.stringify(resultSchema)] : []),
  ];
}

/** Claude Code gives a worktree the trust of its checkout by itself, but tells only the log what it drops. */
function dropsProjectRules({ folder, checkout }: Assignment): boolean {
  if (!readSettings(path.join(folder, '.claude/settings.json')).permissions?.allow?.length) return false;
  const { projects } = readSettings(path.join(process.env.CLAUDE_CONFIG_DIR || os.homedir(), '.claude.json'));
  return !projects?.[checkout]?.hasTrustDialogAccepted;
}

function start(assignment: Assignment, host: DriverHost): Promise<AgentProcess> {
  const { sandbox, promptFile } = assignment;
  if (!sandbox) return host.start('claude', argsOf(assignment));
  const script = path.join(path.dirname(promptFile), 'variables.sh');
  fs.writeFileSync(script, variablesScript(sandbox));
  const settings = ['--settings', JSON.stringify(sandboxSettings(sandbox, assignment))];
  return host.start('claude', [...settings, ...argsOf(assignment)], { CLAUDE_ENV_FILE: script });
}

async function drive(given: Assignment, host: DriverHost): Promise<DriverResult> {
  const obstacle = sandboxObstacle(given);
  if (obstacle && given.access === 'write')
    host.notice(`Claude Code asks before the commands that your settings don't allow, since ${obstacle}.`);
  if (given.access === 'write' && dropsProjectRules(given))
    host.notice(untrustedNotice('Claude Code', given.checkout, "the project's allow rules"));
  // One that only reads runs no command.
  const assignment = obstacle || given.access === 'read' ? { ...given, sandbox: undefined } : given;
  const channel = new Channel(await start(assignment, host), host);
  const conversation = new Conversation(channel, assignment, host);
  const result = await conversation.run();
  if (!assignment.resume || conversation.hasStarted || host.signal.aborted) return result;
  host.report(notResumed);
  return drive({ ...given, resume: undefined }, host);
}

export const driver: Driver = {
  reportsCost: true,
  reportsTokens: true,
  drive,
  takeoverCommand: (conversationId, boardFolder) => ['claude', '--resume', conversationId, '--add-dir', boardFolder],
};
