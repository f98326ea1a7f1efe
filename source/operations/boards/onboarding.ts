// The first-run guide. Its cards are real tasks, which no agent is ever offered.
import type { Board } from '../../model/board.ts';
import { createTask, newUid } from '../../model/rules/content.ts';
import type { Context } from '../../model/rules/context.ts';
import { ask } from '../../model/rules/decisions.ts';
import { inLane } from '../../model/rules/lanes.ts';
import type { Question, Task } from '../../model/task.ts';
import { knownBoards, readPreferences, savePreference } from '../../store/user.ts';
import type { Transaction } from '../../store/writing/transaction.ts';
import { write } from '../change.ts';
import type { Session } from '../session.ts';

type GuideCards = { moveId: number; questionId: number };

const CARD_TO_MOVE = {
  title: 'Move this card to Doing',
  body: 'Press `L` to move a card right and `H` to move it left. `u` undoes.\n\nAgents take cards from the top of Todo. This sample is removed when the guide ends.',
};

const CARD_WITH_QUESTION = {
  title: 'Answer this question',
  body: 'An agent that needs a decision asks on its card, and waits. Press `a` to answer.\n\nThis sample is removed when the guide ends.',
};

const QUESTION: Question = {
  question: 'Agents ask like this when they need a decision. Which colour should the new button be?',
  choices: [
    { id: 'green', label: 'Green, like the logo' },
    { id: 'blue', label: 'Blue, like the links' },
  ],
  recommendedChoiceId: 'green',
};

/** For a user's first board, while it is empty. */
export function shouldOfferGuide(board: Board): boolean {
  if (board.tasks.size + board.unreadable.size + board.epics.size > 0) return false;
  return !readPreferences().guideSeen && knownBoards().every((root) => root === board.root);
}

function removeSamples(transaction: Transaction): void {
  for (const { id, isSample } of [...transaction.board.tasks.values()]) {
    if (isSample) transaction.removeTask(id);
  }
}

/** Replaces any cards of an earlier run. */
export function startGuide(session: Session): Promise<GuideCards> {
  return write(session, (transaction, { now }) => {
    removeSamples(transaction);
    const context: Context = { actor: { kind: 'ai', name: 'guide', isNamed: true }, now };
    const runId = newUid();
    const sample = (id: number, ordinal: number, card: typeof CARD_TO_MOVE): Task => ({
      ...createTask(id, context, card),
      onboardingSample: { runId, ordinal },
    });
    const toMove = transaction.createTask((id) => sample(id, 1, CARD_TO_MOVE));
    const toAnswer = transaction.createTask((id) =>
      ask(inLane(sample(id, 2, CARD_WITH_QUESTION), 'doing', now), context, QUESTION),
    );
    return { moveId: toMove.id, questionId: toAnswer.id };
  });
}

/** Also for skipping it. */
export async function endGuide(session: Session): Promise<void> {
  await write(session, removeSamples);
  try {
    savePreference('guideSeen', true);
  } catch {
    // With a read-only home the guide is offered again, which is no reason to fail.
  }
}
