const SLUG_LENGTH = 40;

/** Lowercase ASCII words with hyphens between, which any branch or folder name can hold. It may be empty. */
export function slugOf(text: string): string {
  const plain = text.normalize('NFKD').replace(/\p{M}|['’]/gu, '');
  const words = plain.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const slug = words.join('-');
  return slug.length > SLUG_LENGTH ? slug.slice(0, SLUG_LENGTH + 1).replace(/-[^-]*$|.$/, '') : slug;
}
