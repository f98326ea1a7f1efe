// Calls in both directions with `codex app-server`, which speaks JSON-RPC without its version key.
import { messageOf } from '../../model/errors.ts';
import type { Channel, Message } from '../driving/channel.ts';

const INTERNAL_ERROR = -32603;

type Handlers = {
  onNotification: (method: string, params: unknown) => void;
  onRequest: (method: string, params: unknown, id: unknown) => Promise<object>;
};

/** Codex answered a call with an error. */
export class Refusal extends Error {}

export class AppServer {
  /** Rejects when Codex's messages end. */
  readonly gone: Promise<never>;
  private readonly calls = new Map<unknown, (reply: Message) => void>();
  private lastId = 0;

  constructor(
    private readonly channel: Channel,
    private readonly handlers: Handlers,
  ) {
    this.gone = this.listen();
    this.gone.catch(() => {});
  }

  async call(method: string, params: object): Promise<unknown> {
    const id = ++this.lastId;
    const replied = new Promise<Message>((resolve) => this.calls.set(id, resolve));
    this.channel.send({ id, method, params });
    const { result, error } = await Promise.race([replied, this.gone]).finally(() => this.calls.delete(id));
    if (error) throw new Refusal(`${method}: ${Object(error).message}`);
    return result;
  }

  private async listen(): Promise<never> {
    for await (const message of this.channel.messages()) {
      const { id, method, params } = message;
      if (typeof method !== 'string') this.calls.get(id)?.(message);
      else if (id === undefined) this.handlers.onNotification(method, params);
      else {
        this.handlers.onRequest(method, params, id).then(
          (result) => this.channel.send({ id, result }),
          (error: unknown) => this.channel.send({ id, error: { code: INTERNAL_ERROR, message: messageOf(error) } }),
        );
      }
    }
    throw new Error("Codex's messages have ended.");
  }
}
