import { bind } from '../../keys/binding.ts';
import type { View } from '../../state/view.ts';
import { loadDigest, openDigestItem, showDigest, welcomeBack } from './actions.ts';
import { DigestView } from './digest-view.tsx';
import { DIGEST_LIST } from './state.ts';

export const digestView: View = {
  name: 'digest',
  Component: DigestView,
  panes: [{ name: 'digest', keySets: ['navigation', 'task'], list: DIGEST_LIST, open: openDigestItem }],
  keys: {
    title: 'While you were away',
    isForAgents: true,
    bindings: [bind('W', ['navigation'], 'The digest: what can land, what is stuck, and what it cost', showDigest)],
  },
  load: loadDigest,
  onOpenBoard: (ui) => void setImmediate(() => ui.run(welcomeBack)),
};
