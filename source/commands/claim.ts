import { type Call, taskIdOf } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { ifGiven } from '../cli/values.ts';
import { claimTask } from '../operations/claims/claims.ts';
import { taskPage } from './text/task-page.ts';

const TEN_YEARS = 315_360_000;

export async function run(call: Call): Promise<Reply> {
  const request = {
    id: ifGiven(call.args[0], taskIdOf),
    staleAfterSeconds: call.wholeNumber('stale-after', 1, TEN_YEARS),
  };
  const offer = await claimTask(await call.session(), request);
  return offer
    ? { json: offer, text: () => taskPage(offer) }
    : { json: { kind: 'none' }, text: () => 'No task is ready.' };
}
