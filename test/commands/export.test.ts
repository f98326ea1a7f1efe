import { marked } from 'marked';
import { expect, test } from 'vitest';
import { reportMarkdown } from '../../source/commands/exchange/reports.ts';
import { readStatusReport } from '../../source/operations/exchange/reports.ts';
import { boardProject } from '../helpers/project.ts';

const asking = (question, label) => ({
  agentStatus: 'pending',
  pendingRequest: {
    question,
    choices: [
      { id: 'a', label },
      { id: 'b', label: 'Drop' },
    ],
    recommendedChoiceId: 'b',
    askedAt: '2026-03-02T00:00:00Z',
  },
});

test('the report has progress, questions, reviews and what finished, and no path', async () => {
  const project = boardProject();
  project.writeEpic('PAY', { name: 'Payments' });
  project.writeEpic('EMPTY');
  project.writeTask(1, { epicId: 'PAY', taskStatus: 'done', taskStatusChangedAt: '2026-03-01T00:00:00Z' });
  project.writeTask(2, { epicId: 'PAY', taskStatus: 'done', taskStatusChangedAt: '2026-03-03T00:00:00Z' });
  project.writeTask(3, { epicId: 'PAY', ...asking('Old orders?', 'Keep') });
  project.writeTask(4, { taskStatus: 'doing', acceptance: ['Tested'] });
  project.writeTask(5, { taskStatus: 'doing', review: true, submittedAt: '2026-03-03T00:00:00Z' });
  project.writeTask(6, { onboardingSample: { runId: 'r', ordinal: 1 } });
  project.writeTask(7, { taskStatus: 'someday' });
  const report = await project.json('export', '--done', 1);
  expect(report.markdown).toBe(`# shop

On ${report.fetchedAt.slice(0, 10)}: 1 to do, 2 in progress, 2 done.

This leaves out 1 unreadable task. \`agboard doctor\` says why.

## Progress by epic

| Epic | Progress | Todo | Doing | Done |
| --- | --- | --: | --: | --: |
| Payments | ██████░░░░ 66% | 1 | 0 | 2 |
| *No epic* | ░░░░░░░░░░ 0% | 0 | 2 | 0 |

## Open questions

- **3** Task 3 (PAY, asked 2026-03-02)
  - Old orders?
    - Keep
    - Drop (recommended)

## Waiting for review

- **5** Task 5

## In progress

- **4** Task 4 (0/1 met)

## Finished lately

- **2** Task 2 (PAY, 2026-03-03)

And 1 before that.`);
  expect(report).toMatchObject({ questions: [{ id: 3, question: 'Old orders?' }], finished: [{ id: 2 }] });
  expect(JSON.stringify(report)).not.toContain(project.folder);
  expect(await project.text('export')).toContain('- **1** Task 1 (PAY, 2026-03-01)');
});

test.each([
  '<img src=x onerror=alert(1)> &lt;',
  '![a](b) [c](d) `e` *f* _g_ ~~h~~ \\',
  'a | b',
  'https://example.com www.example.com a@example.com',
  '1. one',
  '--- #',
  '+ plus',
  '> quote',
])('%s renders as itself, everywhere', async (text) => {
  const project = boardProject({ name: text });
  project.writeEpic('A', { name: text });
  project.writeTask(1, { title: text, epicId: 'A', ...asking(text, text) });
  const html = marked.parse(reportMarkdown(await readStatusReport(project.root, 10)));
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  expect(html.split(escaped)).toHaveLength(6);
  expect(html).not.toMatch(/<(a|img|em|code|del|ol|hr|blockquote)\b/);
});
