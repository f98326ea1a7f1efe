// A record of version 1 had flags where later ones have a state. It is converted when read, and saved so at its next change.
import type { Candidate, Offer, Setback, WorkRecord, WorkState } from '../../model/work/state.ts';

type Flags = {
  setupFiles?: Record<string, string>;
  detachedTree?: string;
  checked?: Candidate & { tree?: string; submittedAt: string | null };
  setback?: Setback;
  blocked?: string;
  landing?: string;
  isRemoving?: boolean;
  offer?: Offer & { submittedAt?: string | null };
};

function stateOf({ checked, setback, blocked, landing, isRemoving, offer }: Flags, isPrepared: boolean): WorkState {
  if (isRemoving) return { kind: 'removing' };
  const submittedAt = offer?.submittedAt ?? checked?.submittedAt ?? null;
  if (!checked || setback || (!submittedAt && !landing))
    return isPrepared ? { kind: 'working', landing: 'review', setback } : { kind: 'preparing' };
  const { parent, commit, message, checks, tree = `${commit}^{tree}` } = checked;
  const submission = { id: commit, base: parent, tree, subject: message.split('\n', 1)[0], submittedAt };
  const facts = { submission, candidate: { parent, commit, message, checks }, obstacle: blocked };
  if (landing === commit) return { kind: 'landing', commit, landing: 'auto', ...facts };
  // Version 1 didn't note under which mode work was submitted, so it waits for a review.
  return offer?.submittedAt
    ? { kind: 'offered', landing: 'pr', ...facts }
    : { kind: 'submitted', landing: 'review', ...facts };
}

export function fromVersion1(stored: Flags & Partial<WorkRecord>): Partial<WorkRecord> {
  const { setupFiles, detachedTree, checked, setback, blocked, landing, isRemoving, ...kept } = stored;
  return {
    ...kept,
    isByClient: kept.conversation && true,
    startedAt: kept.preparedAt ?? Date.now(),
    state: stateOf(stored, kept.preparedAt !== undefined || kept.startedBy === 'hand'),
    setupEdits: Object.fromEntries(Object.entries(setupFiles ?? {}).map(([file, after]) => [file, { after }])),
    restoreTo: detachedTree,
  };
}
