import type { Board } from '../../model/board.ts';
import { samplesOf } from './lists.ts';

export type GuideStep = 'move' | 'answer' | 'finished';

/** How far the first-run guide has come. This is read from its sample cards, so the guide carries on after a restart. */
export function guideStep(board: Board): GuideStep | undefined {
  const samples = samplesOf(board).filter((task) => !task.archivedAt);
  if (samples.length === 0) return undefined;
  const toMove = samples.filter((task) => task.agentStatus !== 'pending' && task.answerMarks.length === 0);
  if (toMove.some((task) => task.taskStatus === 'todo')) return 'move';
  return samples.some((task) => task.agentStatus === 'pending') ? 'answer' : 'finished';
}
