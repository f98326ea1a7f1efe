import { type Call, ifGiven, taskIdOf, usageError } from '../../cli/call.ts';
import { defineCommand } from '../../cli/command.ts';
import type { Flag, Flags } from '../../cli/flags.ts';
import { readLongText } from '../../cli/long-text.ts';
import { warn } from '../../cli/output.ts';
import type { Template } from '../../operations/briefing/prompts.ts';
import { safeText } from '../../text/escape.ts';

export const TEMPLATE = {
  value: 'FILE',
  help: "A Jinja template, in place of the board's prompt.md or the built-in one",
} satisfies Flag;

export async function templateOf(call: Call<{ template: typeof TEMPLATE }>): Promise<Template | undefined> {
  const file = call.flags.template;
  return file === undefined ? undefined : { file, source: await readLongText(file, 'template') };
}

const PROMPT_FLAGS = {
  task: { value: 'ID', help: 'The task to work on' },
  template: TEMPLATE,
  session: { value: 'SESSION', help: "A conversation's ID; later calls with it repeat the first rendering" },
} satisfies Flags;

export const prompt = defineCommand({
  summary: "Print an agent's system prompt",
  details:
    "The template's variables are project, task, epic, dependencies, dependents, notes, omitted, progress, agent and files.",
  flags: PROMPT_FLAGS,
  examples: ['agboard prompt --task 1'],
  output: '{prompt}',
  schema: ({ z, text }) => z.object({ prompt: text }),
  async run(call) {
    const prompt = await promptFor(call);
    // Tabs stay, since they can matter in the code that a prompt quotes.
    return { json: { prompt }, text: () => prompt.split('\t').map(safeText).join('\t') };
  },
});

async function render(call: Call<typeof PROMPT_FLAGS>, root: string, taskId: number | undefined): Promise<string> {
  const { readAgentsMd } = await import('../../agents/prompt/agents-md.ts');
  const { composePrompt } = await import('../../agents/prompt/compose.ts');
  const askedBy = await call.actor();
  const agent = { name: askedBy.name, client: null, readsAgentsMd: false };
  const template = await templateOf(call);
  return composePrompt({
    root,
    folder: call.cwd,
    taskId,
    askedBy,
    template,
    agent,
    agentsMd: readAgentsMd(call.cwd, warn),
  });
}

async function promptFor(call: Call<typeof PROMPT_FLAGS>): Promise<string> {
  const taskId = ifGiven(call.flags.task, taskIdOf);
  const conversation = call.flags.session;
  if (conversation?.trim() === '') throw usageError('--session is empty.', "Give the conversation's ID.");
  const root = await call.root();
  if (conversation === undefined) return render(call, root, taskId);

  const { keepRendering, recallRendering } = await import('../../operations/briefing/prompts.ts');
  const earlier = recallRendering(root, conversation);
  if (earlier !== undefined) return earlier;
  const prompt = await render(call, root, taskId);
  const kept = await keepRendering(root, conversation, prompt);
  if (kept === undefined) warn("The board's .local folder can't be written, so the next call will render afresh.");
  return kept ?? prompt;
}
