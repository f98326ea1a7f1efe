type Listener = (error: NodeJS.ErrnoException) => void;

let onFailure: Listener = () => {};

/** The listener is attached at the first print, because opening stdout would slow a hook that prints nothing. */
export function whenOutputFails(listener: Listener): void {
  onFailure = listener;
}

export function print(text: string, stream: NodeJS.WriteStream = process.stdout, ending = '\n'): void {
  if (!stream.listeners('error').includes(onFailure)) stream.on('error', onFailure);
  stream.write(text + ending);
}
