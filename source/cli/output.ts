// Opening stdout as a stream loads Node's network code, which is a tenth of a quick command's time.

import { fstatSync, writeSync } from 'node:fs';
import { safeLine } from '../text/escape.ts';

type Listener = (error: NodeJS.ErrnoException) => void;

let onFailure: Listener = () => {};
let isDevice: boolean | undefined;
let isStreaming = false;

/** The listener is attached when the stream is opened. */
export function whenOutputFails(listener: Listener): void {
  onFailure = listener;
}

export function isOnTerminal(): boolean {
  isDevice ??= fstatSync(1).isCharacterDevice();
  return isDevice && process.stdout.isTTY === true;
}

/** From here on `print` uses it too, so that the output stays in order. */
export function stdoutStream(): NodeJS.WriteStream {
  isStreaming = true;
  return process.stdout;
}

function writeTo(stream: NodeJS.WriteStream, content: string | Buffer): void {
  if (!stream.listeners('error').includes(onFailure)) stream.on('error', onFailure);
  stream.write(content);
}

export function print(text: string, ending = '\n'): void {
  let rest = Buffer.from(text + ending);
  try {
    while (rest.length > 0 && !isStreaming && !isOnTerminal()) rest = rest.subarray(writeSync(1, rest));
  } catch {
    // The stream can wait for a pipe that is full, and reports one that is closed.
  }
  if (rest.length > 0) writeTo(stdoutStream(), rest);
}

export function printError(text: string): void {
  writeTo(process.stderr, `${text}\n`);
}

/** `print` would exit when the pipe closes. This goes on, so that a runner can still release its claims. */
export function tell(message: string): void {
  console.error('agboard: %s', safeLine(message));
}

export function warn(message: string): void {
  tell(`warning: ${message}`);
}
