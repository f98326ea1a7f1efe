// The messages of Claude Code's stream-json output that the driver uses.
import * as z from 'zod/mini';
import type { Usage } from '../../model/team/work.ts';
import type { AgentEvent } from '../driver.ts';
import { count, listOf, maybe, text } from '../driving/loose.ts';
import { resultEvent } from '../driving/messages.ts';

const toolInput = z.catch(z.record(z.string(), z.unknown()), {});
const block = z.object({
  type: text,
  text,
  name: text,
  input: toolInput,
  content: z.catch(z.union([z.string(), z.array(z.object({ text }))]), ''),
});
const content = z.object({ content: listOf(block) });
const modelUsage = z.record(
  z.string(),
  z.object({ inputTokens: count, outputTokens: count, cacheReadInputTokens: count, cacheCreationInputTokens: count }),
);
const toolRequest = z.object({ subtype: text, tool_name: text, input: toolInput, decision_reason_type: text });
const settings = z.object({
  sandbox: z.object({
    enabled: z.boolean(),
    autoAllowBashIfSandboxed: z.boolean(),
    excludedCommands: listOf(z.string()),
  }),
  permissions: z.optional(z.object({ ask: listOf(z.string()), deny: listOf(z.string()) })),
});

export const streamMessage = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('system'),
    subtype: text,
    session_id: text,
    model: text,
    tasks: listOf(z.object({ task_type: text })),
  }),
  z.object({ type: z.literal('assistant'), message: content, error: text }),
  z.object({ type: z.literal('user'), message: content, uuid: text }),
  z.object({ type: z.literal('control_request'), request_id: z.string(), request: toolRequest }),
  z.object({ type: z.literal('control_cancel_request'), request_id: text }),
  z.object({
    type: z.literal('control_response'),
    response: z.object({
      request_id: text,
      response: maybe(
        z.object({
          session: maybe(z.object({ total_cost_usd: count, model_usage: modelUsage })),
          effective: maybe(settings),
        }),
      ),
    }),
  }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: text, resetsAt: count }),
  }),
  z.object({
    type: z.literal('result'),
    // `subtype` can say "success" after a failure.
    is_error: z.catch(z.boolean(), false),
    api_error_status: count,
    errors: listOf(text),
    structured_output: z.optional(z.unknown()),
    total_cost_usd: maybe(z.number()),
    modelUsage: maybe(modelUsage),
  }),
]);

export type StreamMessage = z.infer<typeof streamMessage>;
export type Settings = z.infer<typeof settings>;
export type ToolRequest = z.infer<typeof toolRequest>;

/** Tokens read from the cache or written to it count as input. */
export function totalUsage(costUsd: number | undefined, byModel: z.infer<typeof modelUsage> | undefined): Usage {
  const models = byModel && Object.values(byModel);
  return {
    inputTokens:
      models?.reduce(
        (sum, each) => sum + each.inputTokens + each.cacheReadInputTokens + each.cacheCreationInputTokens,
        0,
      ) ?? null,
    outputTokens: models?.reduce((sum, each) => sum + each.outputTokens, 0) ?? null,
    costUsd: costUsd ?? null,
  };
}

/** The keys that say most about a call, in the tools that have them. */
const MAIN_KEYS = ['command', 'file_path', 'notebook_path', 'pattern', 'url', 'query', 'description', 'skill'];

export function transcriptOf(blocks: Array<z.infer<typeof block>>): AgentEvent[] {
  return blocks.flatMap(({ type, text, name, input, content }): AgentEvent[] => {
    if (type === 'text') return [{ kind: 'message', text }];
    if (type === 'tool_result')
      return [resultEvent(typeof content === 'string' ? content : content.map((each) => each.text).join('\n'))];
    if (type !== 'tool_use') return [];
    const main = MAIN_KEYS.map((key) => input[key]).find((value) => typeof value === 'string');
    return [{ kind: 'tool', tool: name, text: main ?? JSON.stringify(input) }];
  });
}
