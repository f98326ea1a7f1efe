// A person goes on with an agent's conversation, in the client's own interface.
import { BoardError, isBoardError } from '../../model/errors.ts';
import { requirePerson } from '../../model/rules/guards.ts';
import type { Conversation } from '../../model/team/work.ts';
import type { TaskView } from '../../model/views.ts';
import { loadTask } from '../../store/reading/read-items.ts';
import { claimTask } from '../claims/claims.ts';
import { releaseOwn } from '../claims/tries.ts';
import { showTask } from '../reading/show.ts';
import type { Session } from '../session.ts';
import { recordOf } from '../workspace/by-uid.ts';
import { type HeldWork, withHeldWork } from '../workspace/held-work.ts';
import { agentFolder } from '../workspace/worktree.ts';
import { askRunnerOf } from './agents.ts';

/** Runs the client's interface in a folder, until the person leaves it. */
export type Opener = (place: { folder: string; variables: Record<string, string> }) => Promise<void>;

function noConversation(id: number): BoardError {
  const reason = `Only a client started by \`run --jobs\` has one. For the worktree alone, use \`agboard start ${id}\`.`;
  return new BoardError('invalid_argument', `Task ${id} has no conversation on this machine.`, reason);
}

async function hold(work: HeldWork, client: string, open: Opener): Promise<number> {
  const { root, record } = work;
  const task = await work.readTask();
  const name = task?.claimedBy ?? `${client}-with-${work.session.actor.name}`;
  const agent: Session = { root, actor: { kind: 'ai', name, isNamed: true } };
  // A task that waits for an answer or a review can't be claimed. The worktree's lock keeps runners off it all the same.
  const isClaimed = await claimTask(agent, { id: work.record.taskId }).then(
    () => true,
    (error: unknown) => (isBoardError(error) ? false : Promise.reject(error)),
  );
  try {
    work.log('runner', 'message', 'The person has taken over.');
    const variables = { ...work.variables, AGBOARD_AGENT: name, AGBOARD_ACTOR: 'ai', AGBOARD_BOARD: root };
    await open({ folder: agentFolder(record), variables });
  } finally {
    if (isClaimed) await releaseOwn(agent, record, 'The person has left the conversation.');
  }
  return (await work.readTask())?.id ?? record.taskId;
}

/** `openerFor` may refuse a conversation, which it gets to do before the agent is stopped. */
export async function takeOver(
  session: Session,
  id: number,
  openerFor: (conversation: Conversation) => Promise<Opener>,
): Promise<TaskView> {
  const { root } = session;
  requirePerson(session, 'take over from an agent');
  const record = recordOf(root, loadTask(root, id).value);
  if (!record?.conversation) throw noConversation(id);
  const { client } = record.conversation;
  const open = await openerFor(record.conversation);
  askRunnerOf(root, id, { kind: 'stop-task', taskId: id });
  const taskId = await withHeldWork(session, record.uid, {}, (work) => hold(work, client, open));
  if (taskId === undefined) throw noConversation(id);
  return showTask(root, taskId);
}
