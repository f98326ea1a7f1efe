// A GitHub repository's open issues.
import type { Issue, IssueWithComments } from '../../github/issues.ts';
import { fullName, parseRepository, remoteFor, repositoryOf } from '../../github/repository.ts';
import { parseTime } from '../../model/time.ts';
import { takeWork } from '../reading/issue-lists.ts';
import { firstKnownTime } from '../reading/records.ts';
import { withPlainLineEnds } from '../reading/source-files.ts';
import {
  emptySource,
  type RemoteFormat,
  type RemoteRequest,
  type Source,
  type SourceEpic,
  type SourceTask,
} from '../source.ts';

const timeOf = (text: string | null | undefined): string | null => parseTime(text ?? '') ?? null;

function epicOf({ title, description, due_on, html_url }: NonNullable<Issue['milestone']>): SourceEpic {
  return {
    name: title,
    body: description ?? '',
    details: [
      ['due', due_on],
      ['address', html_url],
    ],
  };
}

function taskOf({ issue, comments }: IssueWithComments, repository: string, epic: SourceEpic | undefined): SourceTask {
  const { conditions, rest } = takeWork(withPlainLineEnds(issue.body ?? ''));
  const id = `${repository}#${issue.number}`;
  const createdAt = timeOf(issue.created_at);
  return {
    id,
    place: id,
    fields: {
      title: issue.title.trim() || id,
      // Strangers wrote it, so a person reads it before any agent does.
      isDraft: true,
      labels: (issue.labels ?? []).flatMap((label) => (typeof label === 'string' ? label : (label.name ?? []))),
      createdAt,
      acceptance: conditions,
      history: comments.map(({ body, user, created_at }) => ({
        at: firstKnownTime(timeOf(created_at), createdAt),
        ...(user && { by: user.login }),
        reason: withPlainLineEnds(body ?? ''),
      })),
    },
    body: rest,
    updatedAt: timeOf(issue.updated_at),
    rank: [],
    dependsOn: [],
    epic,
    details: [
      ['address', issue.html_url],
      ['opened by', issue.user?.login],
      ['assignees', issue.assignees?.map(({ login }) => login).join(', ')],
    ],
    warnings: [],
  };
}

async function fetchIssues({ path, cwd, labels = [], onRateLimit = () => {} }: RemoteRequest): Promise<Source> {
  const repository = await (path === undefined ? repositoryOf(cwd, await remoteFor(cwd)) : parseRepository(path));
  const { openIssues } = await import('../../github/issues.ts');
  const epics = new Map<string, SourceEpic>();
  // GitHub ignores the case of a name, so a second import must too.
  const name = fullName(repository).toLowerCase();
  const tasks = (await openIssues(repository, labels, { onRateLimit })).map((each) => {
    const { milestone } = each.issue;
    if (milestone && !epics.has(milestone.title)) epics.set(milestone.title, epicOf(milestone));
    return taskOf(each, name, milestone ? epics.get(milestone.title) : undefined);
  });
  return { ...emptySource(), tasks, epics: [...epics.values()] };
}

export const format: RemoteFormat = { name: 'GitHub', fetch: fetchIssues };
