import type { PaginatingEndpoints } from '@octokit/plugin-paginate-rest';
import { type Contact, statusOf, withGitHub } from './client.ts';
import type { Repository } from './repository.ts';

const PULLS = 'GET /repos/{owner}/{repo}/pulls';
const PULL = 'GET /repos/{owner}/{repo}/pulls/{pull_number}';

type Listed = PaginatingEndpoints[typeof PULLS]['response']['data'][number];

/** `commit` is the merge commit, the squashed one, or the last one of a rebase. */
export type PullRequest = {
  number: number;
  address: string;
  body: string;
  state: 'open' | 'merged' | 'closed';
  commit: string | null;
  /** The branch that it is aimed at now, or was merged into. A person can change that on GitHub. */
  base: string;
};

type Wording = { title: string; body: string };

function summarize(
  pull: Pick<Listed, 'number' | 'html_url' | 'body' | 'state' | 'merged_at' | 'merge_commit_sha'> & {
    base: { ref: string };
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
    base: pull.base.ref,
  };
}

/** Fails as opening one would, for a bad token or a repository that isn't there. */
export function requireAccess(repository: Repository, contact: Contact): Promise<unknown> {
  return withGitHub(repository, { ...contact, needsToken: true }, (api, name) =>
    api.request(PULLS, { ...name, per_page: 1 }),
  );
}

const lastAnswers = new Map<string, { etag: string | undefined; pull: PullRequest }>();

/** A repeated request is conditional, and GitHub doesn't count one that finds no change against the rate limit. */
export function readPullRequest(repository: Repository, number: number, contact: Contact): Promise<PullRequest> {
  return withGitHub(repository, contact, async (api, name) => {
    const request = { ...name, pull_number: number };
    const { url } = api.request.endpoint(PULL, request);
    const last = lastAnswers.get(url);
    try {
      const { data, headers } = await api.request(PULL, {
        ...request,
        headers: last?.etag ? { 'if-none-match': last.etag } : {},
      });
      const pull = summarize(data);
      lastAnswers.set(url, { etag: headers.etag, pull });
      return pull;
    } catch (error) {
      if (last && statusOf(error) === 304) return last.pull;
      throw error;
    }
  });
}

/**
 * Opens one from `head` into `base`. If one is open already, `reword` says what to change in it. Give its `number` if
 * that is known: a search by branch finds nothing once the repository has moved to another owner.
 */
export function offerPullRequest(
  repository: Repository,
  { head, base, number, ...wording }: Wording & { head: string; base: string; number?: number | undefined },
  reword: (open: PullRequest) => Partial<Wording>,
  contact: Contact,
): Promise<PullRequest> {
  return withGitHub(repository, { ...contact, needsToken: true }, async (api, name) => {
    const findOpen = async (): Promise<PullRequest | undefined> => {
      const { data } = await api.request(PULLS, { ...name, state: 'open', head: `${repository.owner}:${head}` });
      // GitHub ignores a filter that it doesn't understand, and would list other people's.
      return data.filter((pull) => pull.head.ref === head).map(summarize)[0];
    };
    const known = number ? summarize((await api.request(PULL, { ...name, pull_number: number })).data) : undefined;
    const open = known?.state === 'open' ? known : await findOpen();
    if (open) {
      const route = 'PATCH /repos/{owner}/{repo}/pulls/{pull_number}';
      return summarize((await api.request(route, { ...name, pull_number: open.number, ...reword(open) })).data);
    }
    try {
      return summarize(
        (await api.request('POST /repos/{owner}/{repo}/pulls', { ...name, head, base, ...wording })).data,
      );
    } catch (error) {
      // A request whose answer was lost is sent again, and then finds that it has worked.
      const made = statusOf(error) === 422 && (await findOpen());
      if (made) return made;
      throw error;
    }
  });
}
