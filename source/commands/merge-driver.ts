import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { driveMerge } from '../operations/versioning/merge-driver.ts';
import { safeLine } from '../text/escape.ts';

const CAUSES = {
  'same-lines': 'both sides edited the same lines of the body',
  'different-tasks': 'these are two different tasks',
  unreadable: "one side's frontmatter can't be merged by key",
};

export async function run(call: Call): Promise<Reply> {
  const file = call.arg(3);
  const { isClean, conflict } = driveMerge({ base: call.arg(0), ours: call.arg(1), theirs: call.arg(2) }, file);
  const json = { isClean, conflict: conflict ?? null };
  if (!conflict) return call.has('json') ? { json } : {};
  return { json, text: () => `${safeLine(file)}: ${CAUSES[conflict]}. Run \`agboard resolve\`.`, exitCode: 1 };
}
