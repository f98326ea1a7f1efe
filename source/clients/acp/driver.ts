// The driver for any client that speaks the Agent Client Protocol, version 1.
import { setImmediate } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import { name, version } from '../../../package.json';
import type { Assignment, Driver, DriverHost, DriverResult } from '../driver.ts';
import { Channel, failed, outOfService } from '../driving/channel.ts';
import { firstMessage, notResumed } from '../driving/messages.ts';
import { NO_USAGE } from '../driving/usage.ts';
import { Conversation, errorResult, type Habits } from './conversation.ts';

const AUTH_REQUIRED = -32000;
/** The SDK would print a complaint about any other update, such as one from a newer protocol. */
const FOLLOWED = ['agent_message_chunk', 'tool_call', 'tool_call_update', 'usage_update'];

type AcpClient = Habits &
  Pick<Driver, 'reportsCost' | 'takeoverCommand'> & {
    /** The program and its arguments, before the user's words. */
    command: (assignment: Assignment) => string[];
    variables?: (assignment: Assignment, host: DriverHost) => Record<string, string>;
  };

/** The SDK's own reader passes over broken lines in silence, so the channel does the reading. */
function streamOf(channel: Channel): acp.Stream {
  async function* wanted(): AsyncGenerator<acp.AnyMessage> {
    for await (const message of channel.messages()) {
      const isIgnored =
        message.method === 'session/update' && !FOLLOWED.includes(Object(message.params).update?.sessionUpdate);
      if (message.jsonrpc === '2.0' && !isIgnored) yield message as acp.AnyMessage;
    }
  }
  return {
    readable: ReadableStream.from(wanted()),
    writable: new WritableStream({ write: (message) => channel.send(message) }),
  };
}

async function converse(
  agent: acp.ClientContext,
  conversation: Conversation,
  assignment: Assignment,
  host: DriverHost,
): Promise<DriverResult> {
  const { protocolVersion, agentCapabilities } = await agent.request('initialize', {
    protocolVersion: acp.PROTOCOL_VERSION,
    clientInfo: { name, version },
    clientCapabilities: {},
  });
  if (protocolVersion !== acp.PROTOCOL_VERSION) return failed('speaks another version of the Agent Client Protocol');
  const place: acp.NewSessionRequest = { cwd: assignment.folder, mcpServers: [] };
  if (assignment.resume) {
    const { conversationId: sessionId, news, usedBefore } = assignment.resume;
    const isLoaded =
      agentCapabilities?.loadSession &&
      (await agent.request('session/load', { ...place, sessionId }).then(
        () => true,
        () => false,
      ));
    // Lets the SDK hand over the last of the replayed updates, which must not be logged again.
    await setImmediate();
    if (isLoaded) return conversation.run(agent, sessionId, news, usedBefore);
    host.report(notResumed);
  }
  const { sessionId } = await agent.request('session/new', place);
  // The protocol has no system prompt.
  return conversation.run(agent, sessionId, `${firstMessage(assignment)}\n\n${assignment.prompt}`, NO_USAGE);
}

function refusalResult({ code, message, data }: acp.RequestError, host: DriverHost): DriverResult {
  const text = `${message}${data ? ` ${JSON.stringify(data)}` : ''}`;
  host.report({ kind: 'output', text });
  const result = errorResult(`${code} ${text}`);
  return code === AUTH_REQUIRED && !result.outage ? outOfService('login') : result;
}

export function acpDriver({ command, variables, reportsCost, takeoverCommand, ...habits }: AcpClient): Driver {
  async function drive(given: Assignment, host: DriverHost): Promise<DriverResult> {
    const assignment = habits.isConfined ? given : { ...given, sandbox: undefined };
    const [file = '', ...args] = [...command(assignment), ...assignment.words];
    const channel = new Channel(await host.start(file, args, variables?.(assignment, host)), host);
    const conversation = new Conversation(assignment, host, habits);
    const connection = acp
      .client({ name })
      .onNotification('session/update', ({ params }) => conversation.follow(params.update))
      .onRequest('session/request_permission', ({ params, signal }) => conversation.permit(params, signal))
      .connect(streamOf(channel));
    try {
      return await converse(connection.agent, conversation, assignment, host);
    } catch (error) {
      conversation.endMessage();
      return error instanceof acp.RequestError ? refusalResult(error, host) : await channel.lost();
    } finally {
      await channel.close();
    }
  }
  return { reportsCost, reportsTokens: !habits.miscountsTokens, drive, ...(takeoverCommand && { takeoverCommand }) };
}
