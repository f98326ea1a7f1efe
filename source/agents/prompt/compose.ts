import type { Actor } from '../../model/rules/context.ts';
import { readBoardTemplate, readBriefing, type Template } from '../../operations/briefing/prompts.ts';
import { recordOf } from '../../operations/workspace/by-uid.ts';
import { BUILT_IN_TEMPLATE } from './built-in.ts';
import { renderTemplate } from './render.ts';
import { workSection } from './work.ts';

type PromptRequest = {
  root: string;
  /** Where the agent starts. */
  folder: string;
  taskId: number | undefined;
  /** Who named the task, unless it was just found on the board. */
  askedBy?: Actor;
  /** Comes before the board's template and the built-in one. */
  template: Template | undefined;
  agent: { name: string; client: string | null; readsAgentsMd: boolean };
  agentsMd: string | undefined;
};

export function chooseTemplate(root: string, given: Template | undefined): Template {
  return given ?? readBoardTemplate(root) ?? BUILT_IN_TEMPLATE;
}

export async function composePrompt(request: PromptRequest): Promise<string> {
  const { root, taskId, template, agent, agentsMd } = request;
  const facts = await readBriefing(root, request.folder, taskId, request.askedBy);
  // A key set to undefined would reach the template as none, which counts as defined.
  const files = agentsMd === undefined ? {} : { agents_md: agentsMd };
  const record = facts.task?.branch ? recordOf(root, facts.task) : undefined;
  const { check, setup } = facts.project;
  const project = { ...facts.project, check: record?.check ?? check, setup: record?.setup ?? setup };
  const prompt = await renderTemplate(chooseTemplate(root, template), { ...facts, project, agent, files });
  return facts.task && record ? `${prompt.trimEnd()}\n\n${workSection(facts.task, record)}` : prompt;
}
