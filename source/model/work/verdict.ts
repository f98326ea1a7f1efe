// What a model that did not write the work makes of it.
import { plural } from '../../text/numbers.ts';

export const SEVERITIES = ['blocking', 'minor'] as const;
export const VERDICT_RESULTS = ['pass', 'fail', 'none'] as const;

/** `line` counts in the file as the work leaves it. */
export type Finding = { severity: (typeof SEVERITIES)[number]; path: string | null; line: number | null; text: string };
export type Judgement = { id: string; met: boolean; why: string };
export type Opinion = { summary: string; conditions: Judgement[]; findings: Finding[] };

/** With `none`, the reviewer gave no opinion, and `summary` says why. */
export type Verdict = Opinion & { by: string; result: (typeof VERDICT_RESULTS)[number] };

/** The kinds of the history's entries for a verdict, and for work that one has sent back. */
export const VERDICT = 'verdict';
export const FINDINGS = 'findings';

export const blockingOf = ({ findings }: Opinion): Finding[] =>
  findings.filter(({ severity }) => severity === 'blocking');
export const unmetOf = ({ conditions }: Opinion): Judgement[] => conditions.filter(({ met }) => !met);

export function verdictOf(by: string, opinion: Opinion): Verdict {
  return { by, result: blockingOf(opinion).length + unmetOf(opinion).length > 0 ? 'fail' : 'pass', ...opinion };
}

export const noVerdict = (by: string, summary: string): Verdict => ({
  by,
  result: 'none',
  summary,
  conditions: [],
  findings: [],
});

export function describeFinding({ path, line, text }: Finding): string {
  return path === null ? text : `${path}${line === null ? '' : `:${line}`}: ${text}`;
}

/** As in "The reviewer, codex, fails it: 1 blocking finding." */
export function headline(verdict: Verdict): string {
  const blocking = blockingOf(verdict).length;
  const counts = Object.entries({
    'unmet condition': unmetOf(verdict).length,
    'blocking finding': blocking,
    'minor finding': verdict.findings.length - blocking,
  }).flatMap(([name, count]) => (count > 0 ? plural(count, name) : []));
  const ruling = { pass: 'passed the work', fail: 'failed the work', none: 'gave no verdict' }[verdict.result];
  return `The reviewer model (${verdict.by}) ${ruling}${counts.length > 0 ? `: ${counts.join(', ')}` : ''}.`;
}

export function describeVerdict(verdict: Verdict): string {
  return [
    `${headline(verdict)} ${verdict.summary}`.trim(),
    ...unmetOf(verdict).map(({ id, why }) => `- ${id} is unmet: ${why}`),
    ...verdict.findings.map((finding) => `- (${finding.severity}) ${describeFinding(finding)}`),
  ].join('\n');
}
