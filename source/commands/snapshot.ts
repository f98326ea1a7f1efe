import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { takeSnapshot } from '../operations/reading/snapshot.ts';
import { snapshotText } from './text/snapshot.ts';

export async function run(call: Call): Promise<Reply> {
  const snapshot = await takeSnapshot(await call.root());
  return { json: snapshot, text: () => snapshotText(snapshot) };
}
