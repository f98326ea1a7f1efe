import type { View } from '../state/state.ts';
import { activityView } from './activity.tsx';
import { agentsView } from './agents/index.tsx';
import { archiveView } from './archive.tsx';
import { boardView } from './board/index.tsx';
import { digestView } from './digest.tsx';
import { epicsView } from './epics/index.ts';
import { inboxView } from './inbox/index.ts';
import { reviewView } from './review/index.ts';

/** Those with a tab are numbered in this order. */
export const VIEWS: readonly View[] = [
  boardView,
  inboxView,
  epicsView,
  activityView,
  agentsView,
  reviewView,
  digestView,
  archiveView,
];
