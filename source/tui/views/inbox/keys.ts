import { isHeld } from '../../../model/summary.ts';
import { sendBack } from '../../actions/task-forms.ts';
import { approve, release } from '../../actions/tasks.ts';
import type { KeyGroup } from '../../keys/binding.ts';
import { bind } from '../../keys/binding.ts';
import { isLive } from '../../keys/task-keys.ts';
import { DETAIL, focusOf } from '../../state/focus.ts';
import { selectedTask, targetTasks } from '../../state/selection.ts';
import type { State } from '../../state/state.ts';
import {
  goToQuestion,
  isChoiceDigit,
  pickDigit,
  pickRecommended,
  sendAnswer,
  startNote,
  stepChoice,
  stopAnswering,
} from './answering.ts';
import { ANSWER, INBOX } from './panes.ts';
import { inboxOf, selectedInboxItem } from './state.ts';

const DIGITS = '1 2 3 4 5 6 7 8 9 0';

const isSubmitted = (state: State): boolean => targetTasks(state).some((task) => task.submittedAt);
const canRelease = (state: State): boolean => targetTasks(state).some(isHeld);
const isQuestion = (state: State): boolean => selectedInboxItem(state)?.kind === 'question';
const hasRecommendation = (state: State): boolean => Boolean(state.loaded?.task.pendingRequest?.recommendedChoiceId);
const isSilent = (state: State): boolean => selectedInboxItem(state)?.kind === 'silent';

function canAnswer(state: State): boolean {
  if (focusOf(state) === DETAIL) return selectedTask(state)?.agentStatus === 'pending';
  return state.view === 'board' && inboxOf(state)[0]?.kind === 'question';
}

// biome-ignore format: a table reads best with one row to a line
export const INBOX_KEYS: KeyGroup = { title: 'Answering', bindings: [
  bind('a', ['navigation'], 'Answer this card’s question, or else the oldest one', goToQuestion, { hint: [1, 'a', 'answer', canAnswer] }),
  bind(DIGITS, [INBOX, ANSWER], 'Pick a choice. Whatever you type next is a note', pickDigit, { shown: '1 to 9, 0', when: isChoiceDigit, hint: [1, '1-9', 'pick'] }),
  bind('enter', [INBOX], 'Pick the recommended choice', pickRecommended, { when: isQuestion, hint: [2, '⏎', 'recommended', hasRecommendation] }),
  bind('up down', [ANSWER], 'Change the choice', stepChoice, { hint: [3, '↑↓', 'choice'] }),
  bind('c', [INBOX], 'Write a note, or an answer of your own', startNote, { when: isQuestion, hint: [3, 'c', 'note'] }),
  bind('tab', [ANSWER], 'Start a note that begins with a digit', startNote),
  bind('enter', [ANSWER], 'Send the answer, and go on to the next', sendAnswer, { hint: [0.5, '⏎', 'send'] }),
  bind('escape', [ANSWER], 'Stop answering. The note is kept', stopAnswering, { hint: [0, 'esc', 'later'] }),
  bind('y', ['task'], 'Approve a submitted task', approve, { when: isSubmitted, hint: [1, 'y', 'approve'] }),
  bind('b', ['task'], 'Send a submitted or Done task back, with a reason', sendBack, { when: isLive, hint: [1, 'b', 'send back', isSubmitted] }),
  bind('r', ['task'], 'Release a task that an agent holds', release, { when: canRelease, hint: [1, 'r', 'release', isSilent] }),
] };
