import { useStdin } from 'ink';
import { useLayoutEffect } from 'react';
import { type Input, parseInput, patienceFor } from './parse-input.ts';

/** Ink's `useInput` and `usePaste` in one, with the mouse as well. */
export function useInput(onInput: (input: Input) => void): void {
  const { stdin } = useStdin();
  useLayoutEffect(() => {
    let pending = '';
    let timer: NodeJS.Timeout | undefined;
    const read = (data: string, isFinal = false): void => {
      clearTimeout(timer);
      const { inputs, rest } = parseInput(pending + data, isFinal);
      pending = rest;
      if (rest) timer = setTimeout(() => read('', true), patienceFor(rest));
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
