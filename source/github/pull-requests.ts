import type { PaginatingEndpoints } from '@octokit/plugin-paginate-rest';
import { type Contact, statusOf, withGitHub } from './client.ts';
import type { Repository } from './repository.ts';

const PULLS = 'GET /repos/{owner}/{repo}/pulls';

type Listed = PaginatingEndpoints[typeof PULLS]['response']['data'][number];

/** `commit` is the merge commit, the squashed one, or the last one of a rebase. */
export type PullRequest = {
  number: number;
  address: string;
  body: string;
  state: 'open' | 'merged' | 'closed';
  commit: string | null;
};

export type Wording = { title: string; body: string };

function summarize(
  pull: Pick<Listed, 'number' | 'html_url' | 'body' | 'state' | 'merged_at' | 'merge_commit_sha'> & {
    merged?: boolean;
  },
): PullRequest {
  const isMerged = Boolean(pull.merged || pull.merged_at);
  return {
    number: pull.number,
    address: pull.html_url,
    body: pull.body ?? '',
    state: isMerged ? 'merged' : pull.state === 'open' ? 'open' : 'closed',
    // Before a merge, GitHub puts a trial commit in this field.
    commit: isMerged ? pull.merge_commit_sha : null,
  };
}

/** Fails as opening one would, for a bad token or a repository that isn't there. */
export function requireAccess(repository: Repository, contact: Contact): Promise<unknown> {
  return withGitHub(repository, { ...contact, needsToken: true }, (api) =>
    api.request(PULLS, { ...repository, per_page: 1 }),
  );
}

export function readPullRequest(repository: Repository, number: number, contact: Contact): Promise<PullRequest> {
  return withGitHub(repository, contact, async (api) => {
    const route = 'GET /repos/{owner}/{repo}/pulls/{pull_number}';
    return summarize((await api.request(route, { ...repository, pull_number: number })).data);
  });
}

/** Opens one from `head` into `base`. If one is open already, `reword` says what to change in it. */
export function offerPullRequest(
  repository: Repository,
  { head, base, ...wording }: Wording & { head: string; base: string },
  reword: (open: PullRequest) => Partial<Wording>,
  contact: Contact,
): Promise<PullRequest> {
  return withGitHub(repository, { ...contact, needsToken: true }, async (api) => {
    const findOpen = async (): Promise<PullRequest | undefined> => {
      const { data } = await api.request(PULLS, { ...repository, state: 'open', head: `${repository.owner}:${head}` });
      // GitHub ignores a filter that it doesn't understand, and would list other people's.
      return data.filter((pull) => pull.head.ref === head).map(summarize)[0];
    };
    const open = await findOpen();
    if (open) {
      const route = 'PATCH /repos/{owner}/{repo}/pulls/{pull_number}';
      return summarize((await api.request(route, { ...repository, pull_number: open.number, ...reword(open) })).data);
    }
    try {
      return summarize(
        (await api.request('POST /repos/{owner}/{repo}/pulls', { ...repository, head, base, ...wording })).data,
      );
    } catch (error) {
      // A request whose answer was lost is sent again, and then finds that it has worked.
      const made = statusOf(error) === 422 && (await findOpen());
      if (made) return made;
      throw error;
    }
  });
}
