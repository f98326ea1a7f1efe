/** The frontmatter of an EPIC.md. */
export type EpicFields = { name: string; color: string; createdAt: string | null; priority: number[] };

/** `planMark` changes with its plan. The index has it, unless the file is broken. */
export type EpicSummary = EpicFields & { id: string; priorityError: boolean; planMark?: number };
export type Epic = EpicSummary & { body: string };

const PALETTE = ['#3B82F6', '#10A37F', '#D97706', '#A855F7', '#E11D74', '#0891B2', '#65A30D', '#EA580C'] as const;

function defaultColor(id: string): string {
  const hash = [...id].reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) % 65_521, 0);
  return PALETTE[hash % PALETTE.length] ?? PALETTE[0];
}

/** Every key at its default, in the order that files are written in. */
export function epicDefaults(id: string): EpicFields {
  return { name: id, color: defaultColor(id), createdAt: null, priority: [] };
}
