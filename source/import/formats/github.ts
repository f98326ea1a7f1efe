// A GitHub repository's open issues.

import { codeTracker } from '../../format/frontmatter/markdown-lines.ts';
import type { Issue, IssueWithComments } from '../../github/issues.ts';
import { fullName, parseRepository, remoteFor, repositoryOf } from '../../github/repository.ts';
import type { Condition } from '../../model/task.ts';
import { parseTime } from '../../model/time.ts';
import { numberConditions, paragraphs, splitCheckboxes } from '../reading/markdown.ts';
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

// An issue's checkboxes are either work to do, or its author's answers to a template. Only the first are conditions.

const ITEM = /^\s*(?:[-*+]|\d+[.)])\s+\[[ xX]\]\s+\S/;
const HEADING = /^ {0,3}#{1,6}\s/;
/** GitHub writes each field of a form as a third-level heading and a blank line. */
const FORM = /^\s*### .*\n\n/;
/** Under these, even "I am sent to the login page" is work. */
const CRITERIA_LABEL = /\b(?:acceptance criteria|definition of done|done when)\b/i;
const WORK_LABEL =
  /\b(?:acceptance|steps to fix|(?:sub-?)?tasks|task ?list|to[- ]?dos?|action items|work items|deliverables|implementation)\b/i;
const ANSWER_LABEL =
  /^\W*(?:(?:affected|which|what|your) )?(?:operating systems?|os\b|platforms?|browsers?|versions?|environments?|prerequisites|preflight|before (?:you )?(?:submit|fil|open)|code of conduct|terms|(?:issue )?type\b|severity|priority)/i;
const DECLARATION =
  /^\W*(?:I(?:['’](?:ve|m|d)| (?:have|am|did|would|agree|understand|confirm|read|searched|checked|looked|tried|can reproduce))|searched|willing to|my own)\b/i;
const SYSTEM = /^(?:windows|mac ?os|linux|ios|android|chrome|firefox|safari|edge|other)[\s\d.]*$/i;

/** `heading` is the last one above the list, and `lead` the last line of any kind. */
type Setting = { heading: string; lead: string; isForm: boolean };

function isWork(items: Condition[], { heading, lead, isForm }: Setting): boolean {
  if (CRITERIA_LABEL.test(heading) || CRITERIA_LABEL.test(lead)) return true;
  if (items.some(({ text }) => DECLARATION.test(text))) return false;
  if (WORK_LABEL.test(heading) || WORK_LABEL.test(lead)) return true;
  if (items.every(({ text }) => SYSTEM.test(text))) return false;
  return !isForm && !ANSWER_LABEL.test(heading) && !ANSWER_LABEL.test(lead);
}

/** Lines in a code block or an HTML comment, where GitHub shows no checkbox. */
function hiddenLines(lines: string[]): boolean[] {
  const isCode = codeTracker();
  let isInComment = false;
  return lines.map((line) => {
    const isHidden = isInComment || isCode(line);
    if (isInComment || (!isHidden && /^\s*<!--/.test(line))) isInComment = !line.includes('-->');
    return isHidden;
  });
}

/** `rest` is all the other text. The issue is open, so some condition is unmet, or the task would finish untouched. */
export function takeWork(body: string): { conditions: Condition[]; rest: string } {
  const lines = body.split('\n');
  const isHidden = hiddenLines(lines);
  const setting = { heading: '', lead: '', isForm: FORM.test(body) };
  const work: Array<Omit<Condition, 'id'>[]> = [];
  const rest: string[] = [];
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    const line = lines[start] ?? '';
    if (isHidden[start] || !ITEM.test(line)) {
      rest.push(line);
      if (!isHidden[start] && line.trim()) setting.lead = line;
      if (!isHidden[start] && HEADING.test(line)) setting.heading = line;
      continue;
    }
    while (ITEM.test(lines[end] ?? '') || /^\s+(?!<!--)\S/.test(lines[end] ?? '')) end++;
    const list = lines.slice(start, end);
    const { conditions } = splitCheckboxes(list);
    if (isWork(conditions, setting)) work.push(conditions);
    else rest.push(list.join('\n'));
  }
  const conditions = work.flat();
  if (conditions.length > 0 && conditions.every(({ done }) => done))
    conditions.push({ text: 'The issue is resolved', done: false });
  return { conditions: numberConditions(conditions), rest: paragraphs(rest.join('\n')) };
}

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
