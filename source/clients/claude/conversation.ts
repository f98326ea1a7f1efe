// One launch of Claude Code, from the first message to the last result.
import { randomUUID } from 'node:crypto';
import * as z from 'zod/mini';
import { messageOf } from '../../model/errors.ts';
import type { Usage } from '../../model/team/work.ts';
import { formatTime } from '../../model/time.ts';
import type { Assignment, Comment, DriverHost, DriverResult, Outage } from '../driver.ts';
import { ASKED, type Channel, FINISHED, failed, outOfService } from '../driving/channel.ts';
import { questions } from '../driving/loose.ts';
import { boardQuestion, commentMessage, firstMessage } from '../driving/messages.ts';
import { NO_USAGE, usageSince } from '../driving/usage.ts';
import { permissionReply } from './permissions.ts';
import {
  type Settings,
  type StreamMessage,
  streamMessage,
  type ToolRequest,
  totalUsage,
  transcriptOf,
} from './stream.ts';

const TOO_MANY_REQUESTS = 429;
/** With a subscription, each request for the usage may cost Claude Code a call to its service. */
const USAGE_INTERVAL_MS = 10_000;
/** A command in the background may be a server, which never finishes. */
const BACKGROUND_WAIT_MS = 20 * 60_000;

/** By the `error` of the message that tells of it. */
const OUTAGES: Record<string, Outage['cause']> = { authentication_failed: 'login', billing_error: 'billing' };

export class Conversation {
  /** False at the end means that Claude Code never opened the conversation. */
  hasStarted = false;
  private hasSpoken = false;
  private hasAsked = false;
  private backgroundTasks: string[] = [];
  private backgroundWait: NodeJS.Timeout | undefined;
  /** Set between turns, unless another is known to follow. */
  private result: DriverResult | undefined;
  private lastError = '';
  private resetsAt: string | null = null;
  private usageAskedAt = 0;
  /** Claude Code counts from the conversation's start, over all its launches. */
  private usedBefore: Usage;
  /** The comments that Claude Code has not echoed yet. If its turn ends first, they start another. */
  private readonly unheard = new Map<string, Comment>();
  private readonly openRequests = new Map<string, AbortController>();
  private readonly awaitingSettings = new Map<string, (settings: Settings | undefined) => void>();

  constructor(
    private readonly channel: Channel,
    private readonly assignment: Assignment,
    private readonly host: DriverHost,
  ) {
    this.usedBefore = assignment.resume?.usedBefore ?? NO_USAGE;
  }

  async run(): Promise<DriverResult> {
    const { channel, assignment, host } = this;
    // SIGINT gets a last result, with the cost, and SIGTERM none.
    host.signal.addEventListener('abort', channel.agent.interrupt);
    // Its own count also holds what a person spent after taking over, and lacks what a killed launch never saved.
    if (assignment.resume) this.askUsage();
    this.say(assignment.resume?.news ?? firstMessage(assignment));
    for await (const raw of channel.messages()) {
      const { data: message } = z.safeParse(streamMessage, raw);
      if (message?.type !== 'result') {
        if (message) this.follow(message);
        continue;
      }
      this.result = this.resultOf(message);
      if (this.result === FINISHED && !host.signal.aborted) await this.goOnOrClose();
      else void channel.close();
    }
    clearTimeout(this.backgroundWait);
    for (const request of this.openRequests.values()) request.abort();
    return this.result ?? channel.lost();
  }

  /** Whatever finishes in the background starts another turn, as does a comment that is not heard yet. */
  private async goOnOrClose(): Promise<void> {
    if (this.unheard.size > 0 || this.backgroundTasks.includes('local_agent')) this.result = undefined;
    else if (this.backgroundTasks.length > 0 && (await this.host.isUnfinished()))
      this.backgroundWait = setTimeout(() => void this.nudgeOrClose(), BACKGROUND_WAIT_MS);
    else await this.nudgeOrClose();
  }

  private async nudgeOrClose(): Promise<void> {
    const nudge = await this.host.nudge();
    if (!nudge) return void this.channel.close();
    this.result = undefined;
    this.say(nudge);
  }

  private say(content: string, uuid = randomUUID()): void {
    this.channel.send({ type: 'user', uuid, message: { role: 'user', content } });
  }

  private steer(comment: Comment): void {
    const uuid = randomUUID();
    this.unheard.set(uuid, comment);
    this.say(commentMessage(comment), uuid);
  }

  private askUsage(): void {
    const request = { subtype: 'get_usage', skip_behaviors: true };
    this.channel.send({ type: 'control_request', request_id: randomUUID(), request });
  }

  /** As they hold just now, from all their files. */
  private readSettings(): Promise<Settings | undefined> {
    const id = randomUUID();
    this.channel.send({ type: 'control_request', request_id: id, request: { subtype: 'get_settings' } });
    return new Promise((resolve) => this.awaitingSettings.set(id, resolve));
  }

  private countUsage(total: Usage): void {
    if (this.hasSpoken) this.host.report({ kind: 'usage', usage: usageSince(this.usedBefore, total) });
    else this.usedBefore = total;
  }

  private follow(message: StreamMessage): void {
    const { host } = this;
    if (message.type === 'system' && message.subtype === 'init') {
      // Each turn begins with this.
      clearTimeout(this.backgroundWait);
      if (this.hasStarted) return;
      this.hasStarted = true;
      host.report({ kind: 'conversation', id: message.session_id, model: message.model });
      host.onComment((comment) => this.steer(comment));
    } else if (message.type === 'system' && message.subtype === 'background_tasks_changed') {
      this.backgroundTasks = message.tasks.map(({ task_type }) => task_type);
    } else if (message.type === 'assistant') {
      this.hasSpoken = true;
      this.lastError = message.error;
      for (const event of transcriptOf(message.message.content)) host.report(event);
    } else if (message.type === 'user') {
      this.unheard.get(message.uuid)?.onHeard();
      this.unheard.delete(message.uuid);
      for (const event of transcriptOf(message.message.content)) host.report(event);
      if (this.hasSpoken && Date.now() - this.usageAskedAt > USAGE_INTERVAL_MS) {
        this.usageAskedAt = Date.now();
        this.askUsage();
      }
    } else if (message.type === 'control_request') {
      void this.answer(message.request_id, message.request);
    } else if (message.type === 'control_cancel_request') {
      this.openRequests.get(message.request_id)?.abort();
    } else if (message.type === 'control_response') {
      const { session, effective } = message.response.response ?? {};
      this.awaitingSettings.get(message.response.request_id)?.(effective);
      if (session) this.countUsage(totalUsage(session.total_cost_usd, session.model_usage));
    } else if (message.type === 'rate_limit_event') {
      const { status, resetsAt } = message.rate_limit_info;
      this.resetsAt = status === 'rejected' && resetsAt ? formatTime(new Date(resetsAt * 1000)) : null;
    }
  }

  private async replyTo(request: ToolRequest, withdrawn: AbortSignal): Promise<object> {
    if (request.subtype !== 'can_use_tool') throw new Error(`agboard does not handle "${request.subtype}".`);
    if (request.tool_name !== 'AskUserQuestion')
      return permissionReply(request, this.assignment, this.host, withdrawn, () => this.readSettings());
    await this.host.askQuestion(boardQuestion(z.parse(questions, request.input.questions)));
    this.hasAsked = true;
    return { behavior: 'deny', message: 'The question is on the board. The answer will follow.', interrupt: true };
  }

  private async answer(id: string, request: ToolRequest): Promise<void> {
    const withdrawal = new AbortController();
    this.openRequests.set(id, withdrawal);
    const reply = await this.replyTo(request, withdrawal.signal).then(
      (response) => ({ subtype: 'success', response }),
      (error: unknown) => ({ subtype: 'error', error: messageOf(error) }),
    );
    this.openRequests.delete(id);
    this.channel.send({ type: 'control_response', response: { ...reply, request_id: id } });
  }

  private resultOf(result: Extract<StreamMessage, { type: 'result' }>): DriverResult {
    for (const text of result.errors) this.host.report({ kind: 'output', text });
    if (result.structured_output) this.host.report({ kind: 'message', text: JSON.stringify(result.structured_output) });
    this.countUsage(totalUsage(result.total_cost_usd, result.modelUsage));
    if (this.hasAsked) return ASKED;
    if (!result.is_error) return FINISHED;
    if (result.api_error_status === TOO_MANY_REQUESTS) return outOfService('limit', this.resetsAt);
    const outage = OUTAGES[this.lastError];
    if (outage) return outOfService(outage);
    return failed(`ended with an error${result.api_error_status ? ` (HTTP ${result.api_error_status})` : ''}`);
  }
}
