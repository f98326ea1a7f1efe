/** What an agent is started for. It finds its own in AGBOARD_ROLE. */
export const ROLES = ['work', 'review', 'plan'] as const;
export type Role = (typeof ROLES)[number];

export const isReadOnlyRole = (role: string | undefined): boolean => role === 'review' || role === 'plan';
