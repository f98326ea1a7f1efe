import { Writable } from 'node:stream';

/** Takes the place of stdout for Ink, whose own frames are empty: `Screen` writes the real ones. */
export function inkOutput(): NodeJS.WriteStream {
  const sink = new Writable({ write: (_chunk, _encoding, done) => done() });
  return Object.assign(sink, { columns: 80 }) as NodeJS.WriteStream;
}
