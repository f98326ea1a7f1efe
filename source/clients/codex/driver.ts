import path from 'node:path';
import * as z from 'zod/mini';
import { name, version } from '../../../package.json';
import { isSynced } from '../../operations/boards/locate.ts';
import type { Assignment, Driver, DriverHost, DriverResult } from '../driver.ts';
import { Channel, failed } from '../driving/channel.ts';
import { listOf, maybe, text } from '../driving/loose.ts';
import { firstMessage, notResumed } from '../driving/messages.ts';
import { isInside } from '../files.ts';
import { type AppServer, Refusal } from './app-server.ts';
import { Conversation } from './conversation.ts';
import { codexReading } from './instruction-files.ts';
import { onlyRootSetting, readWords } from './words.ts';

/** These repeat what items tell, and the diff grows with every edit of a turn. */
const UNWANTED = ['turn/diff/updated', 'item/agentMessage/delta', 'item/commandExecution/outputDelta'];

const userSettings = z.object({
  config: z.object({
    sandbox_mode: text,
    developer_instructions: text,
    sandbox_workspace_write: maybe(z.object({ writable_roots: listOf(z.string()) })),
  }),
});
const opened = z.object({ model: text, thread: z.object({ id: z.string() }) });

/** A thread's settings replace the user's, so these are read first and added to. */
async function threadSettings(server: AppServer, assignment: Assignment): Promise<object> {
  const { folder, worktree, writableFolders, prompt, hasAgentsMd, words } = assignment;
  const { model = assignment.model, sandbox } = readWords(words);
  const { config } = z.parse(userSettings, await server.call('config/read', { cwd: folder }));
  // A worktree's `.git` is a file. A root below it, as setup's line for a synced board gives there, crashes the sandbox.
  const isUsable = (root: string): boolean => !isInside(path.join(worktree, '.git'), root);
  const roots = [
    ...(config.sandbox_workspace_write?.writable_roots.filter(isUsable) ?? []),
    worktree,
    ...writableFolders,
  ];
  return {
    cwd: folder,
    model,
    sandbox: sandbox ?? (config.sandbox_mode === 'danger-full-access' ? config.sandbox_mode : 'workspace-write'),
    developerInstructions: [config.developer_instructions, prompt].filter(Boolean).join('\n\n'),
    config: {
      'sandbox_workspace_write.writable_roots': roots,
      project_doc_max_bytes: hasAgentsMd ? codexReading(folder).budgetWithout : undefined,
    },
  };
}

/** The sandbox doesn't hold MCP servers, so they are turned off. */
async function readOnlySettings(server: AppServer, { folder, prompt, model, words }: Assignment): Promise<object> {
  const { config } = Object(await server.call('config/read', { cwd: folder }));
  const servers = Object.keys(config?.mcp_servers ?? {}).map((each) => [each, { enabled: false }]);
  return {
    cwd: folder,
    model: readWords(words).model ?? model,
    sandbox: 'read-only',
    approvalPolicy: 'never',
    developerInstructions: [config?.developer_instructions, prompt].filter(Boolean).join('\n\n'),
    config: { mcp_servers: Object.fromEntries(servers) },
  };
}

async function converse(channel: Channel, assignment: Assignment, host: DriverHost): Promise<DriverResult> {
  const conversation = new Conversation(channel, assignment, host);
  const { server } = conversation;
  const capabilities = { optOutNotificationMethods: UNWANTED };
  await server.call('initialize', { clientInfo: { name, version }, capabilities });
  channel.send({ method: 'initialized' });
  const settings = await (assignment.access === 'read' ? readOnlySettings : threadSettings)(server, assignment);
  if (assignment.resume) {
    const { conversationId: threadId, news } = assignment.resume;
    const resumed = await server
      .call('thread/resume', { ...settings, threadId, excludeTurns: true })
      .catch((error: unknown) => (error instanceof Refusal ? undefined : Promise.reject(error)));
    if (resumed) return conversation.run(threadId, z.parse(opened, resumed).model, news);
    host.report(notResumed);
  }
  const { thread, model } = z.parse(opened, await server.call('thread/start', settings));
  return conversation.run(thread.id, model, firstMessage(assignment));
}

async function drive(assignment: Assignment, host: DriverHost): Promise<DriverResult> {
  const overrides = readWords(assignment.words).config.flatMap((setting) => ['--config', setting]);
  const channel = new Channel(await host.start('codex', ['app-server', ...overrides]), host);
  try {
    return await converse(channel, assignment, host);
  } catch (error) {
    if (error instanceof z.core.$ZodError) channel.fail("sent a reply that can't be read");
    if (!(error instanceof Refusal)) return await channel.lost();
    host.report({ kind: 'output', text: error.message });
    return failed('refused to start its turn');
  } finally {
    await channel.close();
  }
}

export const driver: Driver = {
  reportsCost: false,
  reportsTokens: true,
  checkWords: readWords,
  drive,
  takeoverCommand: (conversationId, boardFolder) => [
    'codex',
    'resume',
    conversationId,
    ...(isSynced(boardFolder) ? ['--config', onlyRootSetting(boardFolder)] : ['--add-dir', boardFolder]),
  ],
};
