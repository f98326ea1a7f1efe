// One thread of Codex's app server, from the first message until no turn is left to run.
import * as z from 'zod/mini';
import type { Assignment, Comment, DriverHost, DriverResult } from '../driver.ts';
import { ASKED, type Channel, FINISHED, failed, outOfService } from '../driving/channel.ts';
import { count, maybe, questions, text } from '../driving/loose.ts';
import { boardQuestion, commentMessage, denialMessage } from '../driving/messages.ts';
import { AppServer } from './app-server.ts';
import { approvalOf } from './approvals.ts';
import { endEvent, type Item, item, startEvent } from './items.ts';
import { limitEnd, outageOf, type RateLimits, rateLimits, turnError } from './limits.ts';

const tokens = z.object({ inputTokens: count, outputTokens: count });
const turn = z.object({ id: text, status: text, error: maybe(turnError) });
const notification = z.object({
  threadId: text,
  turnId: text,
  requestId: z.optional(z.unknown()),
  item: maybe(item),
  turn: maybe(turn),
  error: maybe(turnError),
  rateLimits: maybe(rateLimits),
  tokenUsage: maybe(z.object({ total: tokens, last: tokens })),
});

type Tokens = z.infer<typeof tokens>;
type Turn = z.infer<typeof turn>;

const inputOf = ({ text }: Comment): object => ({ type: 'text', text, text_elements: [] });

export class Conversation {
  readonly server: AppServer;
  private threadId = '';
  private turnId: string | undefined;
  private endTurn: (turn: Turn) => void = () => {};
  private hasAsked = false;
  private limits: RateLimits | undefined;
  /** Each settles with its message if that came too late for the turn, and so must start the next one. */
  private readonly steering: Array<Promise<Comment[]>> = [];
  private readonly openItems = new Map<string, Item>();
  private readonly openRequests = new Map<unknown, AbortController>();
  private readonly turnsSeen = new Set<string>();
  /** Codex counts from a thread's start, and each subagent has a thread of its own. */
  private readonly totals = new Map<string, Tokens>();
  private readonly used: Tokens = { inputTokens: 0, outputTokens: 0 };

  constructor(
    channel: Channel,
    private readonly assignment: Assignment,
    private readonly host: DriverHost,
  ) {
    this.server = new AppServer(channel, {
      onNotification: (method, params) => this.follow(method, params),
      onRequest: (method, params, id) => this.answer(method, params, id),
    });
  }

  async run(threadId: string, model: string, firstMessage: string): Promise<DriverResult> {
    const { host, server } = this;
    this.threadId = threadId;
    host.report({ kind: 'conversation', id: threadId, model });
    host.signal.addEventListener('abort', () => this.interrupt());
    let messages = [{ text: firstMessage, onHeard: () => {} }];
    for (let isFirst = true; !host.signal.aborted; isFirst = false) {
      const ended = new Promise<Turn>((resolve) => {
        this.endTurn = resolve;
      });
      const outputSchema = this.assignment.resultSchema;
      const started = await server.call('turn/start', { threadId, input: messages.map(inputOf), outputSchema });
      for (const { onHeard } of messages) onHeard();
      this.turnId = z.parse(z.object({ turn }), started).turn.id;
      if (isFirst) host.onComment((comment) => this.steer({ ...comment, text: commentMessage(comment) }));
      const result = this.resultOf(await Promise.race([ended, server.gone]));
      if (result !== FINISHED) return result;
      messages = (await Promise.all(this.steering.splice(0))).flat();
      const nudge = messages.length === 0 && (await host.nudge());
      if (nudge) messages.push({ text: nudge, onHeard: () => {} });
      if (messages.length === 0) return result;
    }
    return failed('was interrupted');
  }

  private interrupt(): void {
    this.server.call('turn/interrupt', { threadId: this.threadId, turnId: this.turnId }).catch(() => {});
  }

  private steer(message: Comment): void {
    const params = { threadId: this.threadId, expectedTurnId: this.turnId, input: [inputOf(message)] };
    this.steering.push(
      this.server.call('turn/steer', params).then(
        () => {
          message.onHeard();
          return [];
        },
        () => [message],
      ),
    );
  }

  private resultOf({ status, error }: Turn): DriverResult {
    if (this.hasAsked) return ASKED;
    if (status === 'completed') return FINISHED;
    const outage = error && outageOf(error);
    if (outage) return outOfService(outage, outage === 'limit' ? limitEnd(error.message, this.limits) : null);
    return failed(status === 'interrupted' ? 'was interrupted' : 'ended with an error');
  }

  private countTokens(threadId: string, turnId: string, { total, last }: { total: Tokens; last: Tokens }): void {
    const before = this.totals.get(threadId);
    this.totals.set(threadId, total);
    // Resuming repeats the count of an earlier turn.
    if (!this.turnsSeen.has(turnId)) return;
    for (const key of ['inputTokens', 'outputTokens'] as const)
      this.used[key] += before ? Math.max(0, total[key] - before[key]) : last[key];
    this.host.report({ kind: 'usage', usage: { ...this.used, costUsd: null } });
  }

  private follow(method: string, params: unknown): void {
    const { data } = z.safeParse(notification, params);
    if (!data) return;
    const { threadId, turnId, item, turn, error, tokenUsage } = data;
    const event = item && (method === 'item/started' ? startEvent(item) : endEvent(item));
    if (event) this.host.report(event);
    if (method === 'item/started' && item) this.openItems.set(item.id, item);
    if (method === 'item/completed' && item) this.openItems.delete(item.id);
    if (method === 'turn/started' && turn) this.turnsSeen.add(turn.id);
    if (method === 'turn/completed' && turn && threadId === this.threadId) this.endTurn(turn);
    if (method === 'thread/tokenUsage/updated' && tokenUsage) this.countTokens(threadId, turnId, tokenUsage);
    if (method === 'account/rateLimits/updated') this.limits = data.rateLimits;
    if (method === 'serverRequest/resolved') this.openRequests.get(data.requestId)?.abort();
    if (method === 'error' && error) this.host.report({ kind: 'output', text: error.message });
  }

  private async answer(method: string, params: unknown, id: unknown): Promise<object> {
    if (method === 'item/tool/requestUserInput') {
      await this.host.askQuestion(boardQuestion(z.parse(questions, Object(params).questions)));
      this.hasAsked = true;
      this.interrupt();
      return { answers: {} };
    }
    const { answer: own, reply, ...request } = approvalOf(method, params, this.openItems, this.assignment);
    if (own?.reason) this.steer({ text: own.reason, onHeard: () => {} });
    if (own) return reply(own.isAllowed);
    const withdrawal = new AbortController();
    this.openRequests.set(id, withdrawal);
    const answer = await this.host.askPermission(request, withdrawal.signal);
    this.openRequests.delete(id);
    // A reply has no place for the reason.
    if (!answer.isAllowed && answer.reason) this.steer({ text: denialMessage(answer), onHeard: () => {} });
    return reply(answer.isAllowed);
  }
}
