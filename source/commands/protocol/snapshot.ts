import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { snapshotText } from '../display/snapshot.ts';

export const command: Command = {
  summary: 'Print every unarchived task in full',
  examples: ['agboard snapshot --json'],
  output: '{fetchedAt, project, version, cursor, epics, tasks, nextTaskId, problems}',
  schema: ({ snapshot }) => snapshot,
  run,
};

async function run(call: Call): Promise<Reply> {
  const { takeSnapshot } = await import('../../operations/reading/show.ts');
  const snapshot = await takeSnapshot(await call.root());
  return { json: snapshot, text: () => snapshotText(snapshot) };
}
