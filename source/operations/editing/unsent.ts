// Keeps what a person typed and didn't send, so that it outlasts the board's process.
import { isAlive } from '../../processes/is-alive.ts';
import { readUnsent, removeUnsent, saveUnsent } from '../../store/local/unsent.ts';

export { removeUnsent };

/** One field's text. `owner` is the form's title or the view's name, and `initial` is what it held before the typing. */
export type Unsent = { place: string; owner: string; field: string; text: string; initial: string };

const KEYS = ['place', 'owner', 'field', 'text', 'initial'];

/** Returns the function that replaces what is kept. With `isLast`, the next board to open will offer it. */
export function unsentKeeper(root: string): (texts: Unsent[], isLast: boolean) => void {
  const name = `${Date.now()}-${process.pid}.json`;
  let saved: string | undefined;
  return (texts, isLast) => {
    const json = texts.length > 0 ? JSON.stringify({ pid: isLast ? null : process.pid, texts }) : undefined;
    if (json === saved) return;
    if (json === undefined) removeUnsent(root, name);
    if (json === undefined || saveUnsent(root, name, json)) saved = json;
  };
}

/** What boards that have ended left behind, oldest first. A damaged file is passed over. */
export function abandonedUnsent(root: string): Array<{ name: string; texts: Unsent[] }> {
  return readUnsent(root).flatMap(({ name, json }) => {
    try {
      const { pid, texts } = JSON.parse(json);
      const isSound = texts.every((each: Record<string, unknown>) =>
        KEYS.every((key) => typeof each[key] === 'string'),
      );
      return isSound && !isAlive(pid) ? [{ name, texts }] : [];
    } catch {
      return [];
    }
  });
}
