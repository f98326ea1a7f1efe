import type { Assignment, Driver, DriverHost, DriverResult } from '../driver.ts';
import { Channel } from '../driving/channel.ts';
import { notResumed } from '../driving/messages.ts';
import { modelFlag } from '../launch.ts';
import { Conversation } from './conversation.ts';

const PROTOCOL = [
  ['--print', '--verbose'],
  ['--input-format', 'stream-json'],
  ['--output-format', 'stream-json'],
  ['--permission-prompt-tool', 'stdio'],
  ['--replay-user-messages'],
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

async function drive(assignment: Assignment, host: DriverHost): Promise<DriverResult> {
  const channel = new Channel(await host.start('claude', argsOf(assignment)), host);
  const conversation = new Conversation(channel, assignment, host);
  const result = await conversation.run();
  if (!assignment.resume || conversation.hasStarted || host.signal.aborted) return result;
  host.report(notResumed);
  return drive({ ...assignment, resume: undefined }, host);
}

export const driver: Driver = {
  reportsCost: true,
  reportsTokens: true,
  drive,
  takeoverCommand: (conversationId, boardFolder) => ['claude', '--resume', conversationId, '--add-dir', boardFolder],
};
