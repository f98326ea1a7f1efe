import type { PaginatingEndpoints as Endpoints } from '@octokit/plugin-paginate-rest';
import { type Contact, withGitHub } from './client.ts';
import type { Repository } from './repository.ts';

const ISSUES = 'GET /repos/{owner}/{repo}/issues';
const COMMENTS = 'GET /repos/{owner}/{repo}/issues/{issue_number}/comments';

export type Issue = Endpoints[typeof ISSUES]['response']['data'][number];
export type IssueWithComments = { issue: Issue; comments: Endpoints[typeof COMMENTS]['response']['data'] };

const PAGE = { per_page: 100 };
/** GitHub punishes many requests at once with a rate limit. */
const AT_ONCE = 4;

/** The oldest first, and only those that have all of `labels`. */
export function openIssues(repository: Repository, labels: string[], contact: Contact): Promise<IssueWithComments[]> {
  return withGitHub(repository, contact, async (api, name) => {
    const filter = labels.length > 0 ? { labels: labels.join(',') } : {};
    const listed = await api.paginate(ISSUES, {
      ...name,
      ...PAGE,
      ...filter,
      state: 'open',
      sort: 'created',
      direction: 'asc',
    });
    // The list has the pull requests too. An issue that is reopened meanwhile pushes another onto two pages.
    const byNumber = new Map(listed.filter((issue) => !issue.pull_request).map((issue) => [issue.number, issue]));
    const issues = [...byNumber.values()].sort((left, right) => left.number - right.number);
    const withComments = async (issue: Issue): Promise<IssueWithComments> => ({
      issue,
      comments:
        issue.comments > 0 ? await api.paginate(COMMENTS, { ...name, ...PAGE, issue_number: issue.number }) : [],
    });
    const found: IssueWithComments[] = [];
    for (let start = 0; start < issues.length; start += AT_ONCE) {
      found.push(...(await Promise.all(issues.slice(start, start + AT_ONCE).map(withComments))));
    }
    return found;
  });
}
