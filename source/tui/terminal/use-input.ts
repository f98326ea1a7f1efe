import { useStdin } from 'ink';
import { useLayoutEffect } from 'react';
import { type Input, PASTE_END, PASTE_START, parseInput, patienceFor } from './parse-input.ts';

/** Ink's `useInput` and `usePaste` in one, with the mouse as well. */
export function useInput(onInput: (input: Input) => void): void {
  const { stdin } = useStdin();
  useLayoutEffect(() => {
    let pending = '';
    /** The end of an unfinished paste. Only this is searched, or a long paste would be read again for each chunk. */
    let pasteTail = '';
    let timer: NodeJS.Timeout | undefined;
    const read = (data: string, isFinal = false): void => {
      clearTimeout(timer);
      const goesOn = pasteTail !== '' && !isFinal && !(pasteTail + data).includes(PASTE_END);
      const { inputs, rest } = goesOn ? { inputs: [], rest: pending + data } : parseInput(pending + data, isFinal);
      const isInPaste = goesOn || rest.startsWith(PASTE_START);
      pasteTail = isInPaste ? (goesOn ? pasteTail + data : rest).slice(-PASTE_END.length) : '';
      pending = rest;
      if (rest) timer = setTimeout(() => read('', true), patienceFor(isInPaste ? PASTE_START : rest));
      for (const input of inputs) onInput(input);
    };
    stdin.setEncoding('utf8');
    stdin.on('data', read);
    return () => {
      clearTimeout(timer);
      stdin.off('data', read);
    };
  }, [stdin, onInput]);
}
