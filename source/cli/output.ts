type Listener = (error: NodeJS.ErrnoException) => void;

let onFailure: Listener = () => {};

/** Kept for later, because merely opening stdout costs a hook that has nothing to say. */
export function whenOutputFails(listener: Listener): void {
  onFailure = listener;
}

export function print(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  if (!stream.listeners('error').includes(onFailure)) stream.on('error', onFailure);
  stream.write(`${text}\n`);
}
