import { plainLine } from './escape.ts';

/** What a hosting service or a CI system acts on, each with a spelling that it leaves alone. */
const TRIGGERS: Array<[pattern: RegExp, inert: string]> = [
  // A closing word acts on the link that follows it: `fixes https://host/owner/repo/issues/12`.
  [/\b((?:clos|fix|resolv|implement)\w*:?\s+(?:issues?\s+)?)(https?:\/\/\S+)/gi, '$1($2)'],
  // References: `#12`, `owner/repo#12`, `GH-12`, GitLab's `!12` and Azure's `AB#12`.
  [/([#!])(?=\d)/g, '$1 '],
  [/\b(GH)-(?=\d)/gi, '$1 '],
  // A mention, but not an e-mail address.
  [/(?<!\w)@(?=\w)/g, '@ '],
  // `[skip ci]`, `[ci skip]`, `[no ci]`, `[skip actions]` and the like, and Azure's `***NO_CI***`.
  [/\[(\s*(?:(?:skip|no)[\s_-][^[\]]{1,40}|[^[\]]{1,40}[\s_-]skip\s*))\]/gi, '($1)'],
  [/\*{3}(NO_CI)\*{3}/gi, '($1)'],
  [/\b(skip-checks|request-checks|co-authored-by|signed-off-by):/gi, '$1 :'],
];

/** One readable line that closes no issue, mentions nobody and skips no check in a commit message or a pull request. */
export function inertForCommit(text: string): string {
  return TRIGGERS.reduce((line, [pattern, inert]) => line.replace(pattern, inert), plainLine(text));
}
