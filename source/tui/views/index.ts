import type { View } from '../state/view.ts';
import { activityView } from './activity/index.ts';
import { agentsView } from './agents/index.ts';
import { archiveView } from './archive/index.ts';
import { boardView } from './board/index.ts';
import { digestView } from './digest/index.ts';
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
