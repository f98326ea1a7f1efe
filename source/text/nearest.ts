import { distance } from 'fastest-levenshtein';

/** The candidate that a mistyped word most likely meant, if any is within `tolerance` edits. */
export function nearest(word: string, candidates: readonly string[], tolerance = Infinity): string | undefined {
  const typed = word.toLowerCase().slice(0, 100);
  const sortedLetters = (text: string): string => [...text].sort().join('');
  const cost = (candidate: string): number =>
    // Swapped letters are one slip of the fingers, not two.
    sortedLetters(typed) === sortedLetters(candidate) ? 0.5 : distance(typed, candidate);
  const [best] = candidates
    .map((candidate) => ({ candidate, edits: cost(candidate.toLowerCase()) }))
    .sort((left, right) => left.edits - right.edits);
  return best && best.edits <= tolerance ? best.candidate : undefined;
}
