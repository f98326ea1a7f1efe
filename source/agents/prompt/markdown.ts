// Putting a prompt together. A part that is empty is left out, with its heading.

export const joined = (...parts: Array<string | false | undefined>): string => parts.filter(Boolean).join('\n\n');

export const headed = (heading: string, text: string | undefined): string =>
  text?.trim() ? `${heading}\n\n${text.trim()}` : '';

export const bullets = (items: string[]): string =>
  items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n');

export const listed = (heading: string, items: string[]): string => headed(heading, bullets(items));
