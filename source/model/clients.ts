/** The coding agents that agboard knows by name. */
export const CLIENTS = ['claude', 'codex'] as const;

export type Client = (typeof CLIENTS)[number];

/** How much of the AGENTS.md files Codex reads, unless it is told otherwise. */
export const CODEX_BUDGET_BYTES = 32 * 1024;
