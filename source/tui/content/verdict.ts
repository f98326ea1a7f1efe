// The reviewer's verdict. Every line of it says whose it is, so that it is never taken for a person's or a check's.
import { headline, type Judgement, type Verdict } from '../../model/work/verdict.ts';
import { gap, type Line, muted, span } from '../text/line.ts';
import { hang, limitLines, wrap } from '../text/wrap.ts';

const SUMMARY_LINES = 4;
const MARKS = { pass: span('✓ ', 'good'), fail: span('✗ ', 'danger'), none: span('○ ', 'attention') };

export function verdictLines(verdict: Verdict, width: number): Line[] {
  const mark = MARKS[verdict.result];
  const text = wrap(
    [{ ...mark, text: headline(verdict) }, span(` ${verdict.summary.replace(/\s+/g, ' ')}`)],
    width - 2,
  );
  return hang([mark], limitLines(text, SUMMARY_LINES, width - 2));
}

export function verdictBadge({ result }: Verdict): Line {
  return [{ ...MARKS[result], text: `${MARKS[result].text}reviewer` }];
}

/** Goes under its condition. */
export function judgementLines({ met, why }: Judgement, width: number): Line[] {
  const ruling = span(met ? 'met' : 'not met', met ? 'good' : 'danger');
  return hang(
    [gap(4)],
    wrap([muted('Reviewer model: '), ruling, muted(why && `. ${why.replace(/\s+/g, ' ')}`)], width - 4),
  );
}
