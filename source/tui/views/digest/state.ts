import { type Digest, type DigestRow, type DigestSection, digestSections } from '../../../model/team/digest.ts';
import { rememberLast } from '../../state/remember.ts';
import { createSlice } from '../../state/slice.ts';
import type { List } from '../../state/view.ts';

/** A task may have several rows, so `id` names the section and the note too. */
export type DigestItem = Omit<DigestRow, 'id'> & { id: string; taskId: number | undefined; section: DigestSection };

/** `absence` is when the board was last closed, if agents have worked since. */
export const digestState = createSlice<{ digest: Digest | undefined; absence: string | undefined }>({
  digest: undefined,
  absence: undefined,
});

const itemsOf = rememberLast((digest: Digest | undefined): DigestItem[] =>
  (digest ? digestSections(digest) : []).flatMap((section) =>
    section.rows.map((row) => ({
      ...row,
      id: `${section.key} ${row.id} ${row.note}`,
      taskId: row.id ?? undefined,
      section,
    })),
  ),
);

export const DIGEST_LIST: List<DigestItem> = {
  name: 'digest',
  items: (state) => itemsOf(digestState.of(state).digest),
};
