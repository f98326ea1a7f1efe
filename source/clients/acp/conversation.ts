// One session of the Agent Client Protocol, from the first prompt until no turn is left to run.
import type {
  ClientContext,
  PromptResponse,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import type { Usage } from '../../model/team/work.ts';
import type { Assignment, DriverHost, DriverResult } from '../driver.ts';
import { FINISHED, failed, outOfService } from '../driving/channel.ts';
import { count, maybe } from '../driving/loose.ts';
import { commentMessage, denialMessage, resultEvent } from '../driving/messages.ts';
import { NO_USAGE, usageSince } from '../driving/usage.ts';
import { commandOf, isGranted, summaryOf, textOf, toolName, wholeRequest } from './tool-calls.ts';

/** Where a client departs from the protocol, or fills a gap in it. */
export type Habits = {
  /** It runs its commands in the assignment's sandbox, of which the protocol knows nothing. */
  isConfined?: boolean;
  /** The session's option that chooses the model, for a client whose command can't. */
  modelOption?: string;
  /** A shell call has no input, and its title is the exact command. */
  isTitleCommand?: boolean;
  /** A turn's usage is that of its last request alone, so it is better left unreported. */
  miscountsTokens?: boolean;
  /** A turn's usage includes that of the earlier turns since the client started. */
  addsUpTokens?: boolean;
  /** Cancelled at any other moment, it forgets the whole turn. It also gives no usage for a cancelled turn. */
  cancelsOnlyAtRequests?: boolean;
  /** The client tells of a failure in a last piece of a message that starts so, and ends the turn as usual. */
  errorPrefix?: string;
};

const LIMIT = /\b429\b|rate.?limit|usage.?limit|quota|too many requests|resource.?exhausted/i;
const LOGIN =
  /\b401\b|authentication (failed|required)|unauthorized|API key not valid|(incorrect|invalid) (x-)?api.key/i;
const BILLING = /\b402\b|payment required|credit balance|insufficient.(balance|credit|funds)/i;

/** `error` is the client's own text, and never the model's. */
export function errorResult(error: string): DriverResult {
  if (BILLING.test(error)) return outOfService('billing');
  if (LIMIT.test(error)) return outOfService('limit');
  return LOGIN.test(error) ? outOfService('login') : failed('ended with an error');
}

/** Some clients end their turn at a denial. They are told to go on, but not for ever. */
const MOST_REMINDERS = 5;

const CALL_CANCELLED = 'Your last tool call was cancelled only to tell you this. Make it again if it is still needed.';

const turnUsage = z.object({ usage: maybe(z.object({ inputTokens: count, outputTokens: count })) });

export class Conversation {
  /** Unset while the client replays a conversation that it is loading. */
  private session: { id: string; agent: ClientContext } | undefined;
  private usedBefore = NO_USAGE;
  private readonly used: Usage = { ...NO_USAGE };
  private requestSizes = 0;
  private said = '';
  private lastPiece = '';
  private isPrompting = false;
  /** For the next prompt. */
  private readonly unsent: string[] = [];
  private readonly onceSent: Array<() => void> = [];
  private hasStoppedAtDenial = false;
  private reminders = 0;
  private readonly openCalls = new Map<string, ToolCallUpdate & { isTold?: boolean }>();

  constructor(
    private readonly assignment: Assignment,
    private readonly host: DriverHost,
    private readonly habits: Habits,
  ) {}

  async run(agent: ClientContext, sessionId: string, firstMessage: string, usedBefore: Usage): Promise<DriverResult> {
    const { host, unsent } = this;
    this.session = { id: sessionId, agent };
    this.usedBefore = usedBefore;
    const [configId, value] = [this.habits.modelOption, this.assignment.model];
    if (configId && value) await agent.request('session/set_config_option', { sessionId, configId, value });
    unsent.push(firstMessage);
    host.report({ kind: 'conversation', id: sessionId });
    host.signal.addEventListener('abort', () => this.cancel());
    host.onComment((comment) => {
      this.onceSent.push(comment.onHeard);
      this.steer(commentMessage(comment));
    });
    while (!host.signal.aborted) {
      const prompt = [{ type: 'text' as const, text: unsent.splice(0).join('\n\n') }];
      for (const onHeard of this.onceSent.splice(0)) onHeard();
      this.isPrompting = true;
      this.lastPiece = '';
      const written = this.used.outputTokens;
      const reply: PromptResponse = await agent.request('session/prompt', { sessionId, prompt });
      this.isPrompting = false;
      this.openCalls.clear();
      this.countTokens(reply);
      this.endMessage();
      // A model may write the same words, so they count only if it wrote nothing. After any other turn, the nudge tells.
      const { errorPrefix } = this.habits;
      if (errorPrefix && this.lastPiece.startsWith(errorPrefix) && this.used.outputTokens === written)
        return errorResult(this.lastPiece);
      if (this.hasStoppedAtDenial && unsent.length === 0 && this.reminders++ < MOST_REMINDERS)
        unsent.push(denialMessage({ isAllowed: false }));
      this.hasStoppedAtDenial = false;
      const nudge = unsent.length === 0 && reply.stopReason === 'end_turn' && (await host.nudge());
      if (nudge) unsent.push(nudge);
      if (unsent.length > 0) continue;
      return reply.stopReason === 'end_turn' ? FINISHED : failed(`stopped early (${reply.stopReason})`);
    }
    return failed('was interrupted');
  }

  private cancel(): void {
    if (!this.session || !this.isPrompting) return;
    this.isPrompting = false;
    this.session.agent.notify('session/cancel', { sessionId: this.session.id }).catch(() => {});
  }

  /** The protocol takes no message during a turn. So the turn is cancelled once no tool is running, and another begins. */
  private steer(...messages: string[]): void {
    this.unsent.push(...messages);
    if (this.unsent.length > 0 && this.openCalls.size === 0 && !this.habits.cancelsOnlyAtRequests) this.cancel();
  }

  private countTokens(reply: unknown): void {
    const { miscountsTokens, addsUpTokens, cancelsOnlyAtRequests } = this.habits;
    // The sizes of the turn's requests add up to its tokens, though input and output can't be told apart.
    const estimate = cancelsOnlyAtRequests ? { inputTokens: this.requestSizes, outputTokens: 0 } : undefined;
    const { usage = estimate } = z.parse(turnUsage, reply);
    this.requestSizes = 0;
    if (!usage || miscountsTokens) return;
    for (const key of ['inputTokens', 'outputTokens'] as const)
      this.used[key] = usage[key] + (addsUpTokens ? 0 : (this.used[key] ?? 0));
    this.host.report({ kind: 'usage', usage: { ...this.used } });
  }

  /** A message comes in pieces, and is whole when something else comes. */
  endMessage(): void {
    const text = this.said.trim();
    this.said = '';
    if (text) this.host.report({ kind: 'message', text });
  }

  private followCall(update: ToolCallUpdate): void {
    this.endMessage();
    const call = { ...this.openCalls.get(update.toolCallId), ...update };
    const command = commandOf(call, this.habits.isTitleCommand ?? false);
    // A call may be announced before the model has written its input.
    if (!call.isTold && (command !== undefined || call.status !== 'pending')) {
      this.host.report({ kind: 'tool', tool: toolName(call), text: command ?? summaryOf(call) });
      call.isTold = true;
    }
    if (call.status !== 'completed' && call.status !== 'failed') {
      this.openCalls.set(call.toolCallId, call);
      return;
    }
    if (textOf(update)) this.host.report(resultEvent(textOf(update)));
    this.openCalls.delete(call.toolCallId);
    this.steer();
  }

  follow(update: SessionUpdate): void {
    if (!this.session) return;
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') {
      this.hasStoppedAtDenial = false;
      this.said += update.content.text;
      this.lastPiece = update.content.text;
    } else if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      if (update.sessionUpdate === 'tool_call') this.hasStoppedAtDenial = false;
      this.followCall(update);
    } else if (update.sessionUpdate === 'usage_update') {
      this.requestSizes += update.used;
      if (update.cost?.currency !== 'USD') return;
      this.used.costUsd = usageSince(this.usedBefore, { ...NO_USAGE, costUsd: update.cost.amount }).costUsd;
      this.host.report({ kind: 'usage', usage: { ...this.used } });
    }
  }

  private cancelAtRequest(message: string): RequestPermissionResponse {
    this.unsent.push(message);
    this.cancel();
    return { outcome: { outcome: 'cancelled' } };
  }

  async permit(request: RequestPermissionRequest, withdrawn: AbortSignal): Promise<RequestPermissionResponse> {
    const { toolCall, options } = request;
    if (this.unsent.length > 0 && this.habits.cancelsOnlyAtRequests) return this.cancelAtRequest(CALL_CANCELLED);
    const announced = this.openCalls.get(toolCall.toolCallId);
    // A request to leave the working folder has no kind of its own, but the call that needs it has.
    const kind = toolCall.kind && toolCall.kind !== 'other' ? toolCall.kind : (announced?.kind ?? 'other');
    const call = { ...announced, ...toolCall, kind };
    this.openCalls.set(call.toolCallId, call);
    const command = commandOf(call, this.habits.isTitleCommand ?? false);
    const answer = isGranted(call, command, this.assignment)
      ? { isAllowed: true }
      : await this.host.askPermission(wholeRequest(call, command, this.assignment.folder), withdrawn);
    this.hasStoppedAtDenial = !answer.isAllowed;
    // A reply has no place for the reason.
    if (!answer.isAllowed && answer.reason) {
      if (this.habits.cancelsOnlyAtRequests) return this.cancelAtRequest(denialMessage(answer));
      this.steer(denialMessage(answer));
    }
    // Never an option for "always", which would change the user's settings.
    const chosen = options.find((option) => option.kind === (answer.isAllowed ? 'allow_once' : 'reject_once'));
    return { outcome: chosen ? { outcome: 'selected', optionId: chosen.optionId } : { outcome: 'cancelled' } };
  }
}
