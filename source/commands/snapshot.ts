import { takeSnapshot } from '../operations/snapshot.ts';
import type { Call } from './shell/call.ts';
import type { Reply } from './shell/command.ts';
import { snapshotText } from './text/snapshot.ts';

export async function run(call: Call): Promise<Reply> {
  const snapshot = await takeSnapshot(await call.root());
  return { json: snapshot, text: () => snapshotText(snapshot) };
}
