// Which client, and which of its models, works a task: `CLIENT` or `CLIENT:MODEL`, in `--agent` and in a label.

/** Without a model, the client uses its own default. */
export type AgentChoice = { name: string; model?: string | undefined };

const LABEL = /^agent:(.+)$/i;

/** A model's name may hold colons itself, and keeps its case. */
export function parseAgent(text: string): AgentChoice {
  const [name = '', ...rest] = text.split(':');
  return { name: name.trim().toLowerCase(), model: rest.join(':').trim() || undefined };
}

export const agentText = ({ name, model }: AgentChoice): string => (model ? `${name}:${model}` : name);

/** A label is anyone's text, and its model becomes an argument of the client, where a dash would start a flag. */
export const isModelName = (model: string): boolean => /^\w[\w.:/@+[\]-]{0,199}$/.test(model);

export const isAgentLabel = (label: string): boolean => LABEL.test(label);

export function agentsNamedIn(labels: readonly string[]): AgentChoice[] {
  return labels.flatMap((label) => LABEL.exec(label)?.[1] ?? []).map(parseAgent);
}

/** Those of a runner's agents that may take a task. A label's model takes the place of the runner's. */
export function agentsFor<Agent extends AgentChoice>(
  agents: Array<Agent | null>,
  labels: readonly string[],
): Array<Agent | null> {
  const named = agentsNamedIn(labels);
  if (named.length === 0) return [...agents];
  return named.flatMap(({ name, model }) => {
    const same = agents.filter((agent): agent is Agent => agent?.name === name);
    if (!model) return same;
    return isModelName(model) ? same.slice(0, 1).map((agent) => ({ ...agent, model })) : [];
  });
}
