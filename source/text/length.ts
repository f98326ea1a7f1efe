/** Lengths count code points. The first test spares long texts the walk. */
export function isLongerThan(text: string, limit: number): boolean {
  return text.length > limit && (text.length > limit * 2 || [...text].length > limit);
}

/** At most `limit` code points, ending in an ellipsis if anything was cut. */
export function shorten(text: string, limit: number): string {
  return isLongerThan(text, limit) ? `${[...text.slice(0, limit * 2)].slice(0, limit - 1).join('')}…` : text;
}
