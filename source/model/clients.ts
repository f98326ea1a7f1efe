/** The coding agents that agboard knows by name. */
export const CLIENTS = ['claude', 'codex'] as const;

export type Client = (typeof CLIENTS)[number];
