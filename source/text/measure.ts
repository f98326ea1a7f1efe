import { isPlain, takePlain } from './plain.ts';

export type Measure = { widthOf: (text: string) => number; takeWidth: (text: string, width: number) => string };

/** width.ts takes longer to load than a list takes to make, so it is loaded only if one of these texts needs it. */
export async function measureFor(texts: string[]): Promise<Measure> {
  return texts.every(isPlain) ? { widthOf: (text) => text.length, takeWidth: takePlain } : import('./width.ts');
}
