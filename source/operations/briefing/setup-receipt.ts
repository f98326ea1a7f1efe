// What `setup --remove` can't tell from the files alone, such as whether one was empty or missing before.
import { readLocal, saveLocal } from '../../store/local/local-state.ts';

/** By a file's path: what taking setup's part out will leave, and what was really there. Null is no file. */
export type Receipt = Record<string, { stripped: string | null; original: string }>;

const NAME = 'setup-receipt';

export function readReceipt(root: string): Receipt {
  try {
    return { ...JSON.parse(readLocal(root, NAME)?.toString() ?? '{}') };
  } catch {
    return {};
  }
}

export function saveReceipt(root: string, receipt: Receipt): void {
  saveLocal(root, NAME, JSON.stringify(receipt));
}
