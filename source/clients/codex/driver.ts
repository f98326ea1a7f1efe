import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { name, version } from '../../../package.json';
import { isSynced } from '../../operations/boards/locate.ts';
import type { Assignment, Driver, DriverHost, DriverResult } from '../driver.ts';
import { Channel, failed } from '../driving/channel.ts';
import { listOf, text } from '../driving/loose.ts';
import { firstMessage, notResumed, untrustedNotice } from '../driving/messages.ts';
import { type AppServer, Refusal } from './app-server.ts';
import { Conversation } from './conversation.ts';
import { codexInstructions, codexReading } from './launcher.ts';
import { readOnlyOf, sandboxOf, trustOf, userConfig } from './permissions.ts';
import { onlyRootSetting, readWords } from './words.ts';

/** These repeat what items tell, and the diff grows with every edit of a turn. */
const UNWANTED = ['turn/diff/updated', 'item/agentMessage/delta', 'item/commandExecution/outputDelta'];

const opened = z.object({ model: text, thread: z.object({ id: z.string() }) });
const features = z.object({ data: listOf(z.object({ name: text, stage: text })) });

async function hasProxy(server: AppServer): Promise<boolean> {
  const listed = await server.call('experimentalFeature/list', { limit: 1000 }).catch(() => ({}));
  return z.parse(features, listed).data.some(({ name, stage }) => name === 'network_proxy' && stage !== 'removed');
}

async function threadSettings(server: AppServer, assignment: Assignment, host: DriverHost): Promise<object> {
  const { folder, checkout, prompt, hasAgentsMd, words } = assignment;
  const user = z.parse(z.object({ config: userConfig }), await server.call('config/read', { cwd: folder })).config;
  const sandbox =
    assignment.access === 'read'
      ? readOnlyOf(user, assignment)
      : sandboxOf(user, assignment, assignment.sandbox !== undefined && (await hasProxy(server)));
  const distrust = trustOf(user, assignment);
  if (distrust && fs.existsSync(path.join(folder, '.codex')))
    host.notice(untrustedNotice('Codex', checkout, 'the settings in .codex/'));
  // Codex reads AGENTS.md in a project that has no mark, but not in one that is marked as untrusted.
  const unread = distrust && codexInstructions(folder, hasAgentsMd);
  return {
    cwd: folder,
    model: readWords(words).model ?? assignment.model,
    developerInstructions: [user.developer_instructions, unread, prompt].filter(Boolean).join('\n\n'),
    ...distrust,
    ...sandbox,
    config: {
      ...sandbox.config,
      ...distrust?.config,
      project_doc_max_bytes: hasAgentsMd ? codexReading(folder).budgetWithout : undefined,
    },
  };
}

async function converse(channel: Channel, assignment: Assignment, host: DriverHost): Promise<DriverResult> {
  const conversation = new Conversation(channel, assignment, host);
  const { server } = conversation;
  const capabilities = { optOutNotificationMethods: UNWANTED };
  await server.call('initialize', { clientInfo: { name, version }, capabilities });
  channel.send({ method: 'initialized' });
  const settings = await threadSettings(server, assignment, host);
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
