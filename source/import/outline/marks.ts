// What a checkbox, a strike or a remark says about an item.
import type { Standing } from '../reading/statuses.ts';
import type { Entry } from './entries.ts';

const DROPPED = "(?:skipped|cancell?ed|won['’]?t (?:do|fix)|obsolete)";
/** Only capitals count, since `Skip: a button on the form` is a task like any other. */
const SKIP_FIRST = /^[[(]?SKIP(?:[\])]:?|[:：]| [-–—] )\s*(?=\S)/;
const DROPPED_FIRST = new RegExp(`^[[(]?${DROPPED}(?:[\\])]:?|[:：]| [-–—] )\\s*(?=\\S)`, 'i');
/** Never beside a comma, since `(pending, paid, cancelled)` is a list of statuses. */
const DROPPED_LAST = new RegExp(
  `\\s(?:[[(](?:[^()]{1,80}[-–—:] )?(?:skip|${DROPPED})(?: ?[-–—:] [^()]{1,200})?[\\])]|[-–—] ${DROPPED}(?:(?::| ?\\().{0,200})?)$`,
  'i',
);
/** A strike that new words follow, as in `~~Use Redis~~ Use Postgres`, only corrects the item. */
const STRUCK = new RegExp(`^~~([^~]+)~~(?=\\s*(?:$|[^\\s\\p{L}\\p{N}\`]|${DROPPED}))`, 'iu');
/** Not the stars of a glob, which stand beside a slash. */
const BOLD = /(?<![/*])\*\*(?=[^\s/*])([^*]{1,300}?)(?<=[^\s/])\*\*/g;

export type Title = {
  text: string;
  /** Without what marks it as dropped, so that it still names the same item afterwards. */
  key: string;
  isDropped: boolean;
};

export function withoutBold(text: string): string {
  return text.replace(BOLD, '$1');
}

export function readTitle(typed: string): Title {
  const plain = withoutBold(typed).trim();
  const [strike = '', struck] = STRUCK.exec(plain) ?? [];
  const text = ((struck ?? '') + plain.slice(strike.length)).replace(SKIP_FIRST, '').replace(DROPPED_FIRST, '');
  const key = struck ?? text.replace(DROPPED_LAST, '');
  return { text, key, isDropped: key !== plain };
}

export function standingOfMark({ mark }: Entry): Standing | undefined {
  if (mark === undefined) return undefined;
  if (mark === '') return 'todo';
  if ('-~/'.includes(mark)) return 'doing';
  return '>!?'.includes(mark) ? 'waiting' : 'done';
}
