import type { Command } from '../../cli/command.ts';

export const GIT_COMMANDS: Command[] = [
  {
    name: 'commit',
    summary: "Commit the board's files and no others",
    details:
      'The message lists the changes. What you have staged stays staged. It refuses while a merge is unfinished.',
    flags: { message: { value: 'TEXT', help: 'The subject to put above the list' } },
    examples: ['agboard commit'],
    output: '{commit, message, changes}',
    load: () => import('../commit.ts'),
  },
  {
    name: 'resolve',
    summary: 'Settle a merge, rebase or cherry-pick that stopped on the board',
    details:
      'It merges the two boards, gives a new ID to one of two tasks that share one, and stages the result. It commits nothing, and exits 1 if a file is left for you.',
    examples: ['agboard resolve'],
    output: '{operation, folder, settled, renumbered, kept, unsettled, copies, next}',
    load: () => import('../resolve.ts'),
  },
  {
    name: 'merge-driver',
    args: 'BASE OURS THEIRS PATH',
    summary: 'Merge three versions of a board file (git runs this)',
    details: "PATH is the file's name in the repository. The result replaces OURS. It exits 1 if that has markers.",
    examples: ['agboard merge-driver base.md ours.md theirs.md .agboard/tasks/1/TASK.md'],
    output: '{isClean, conflict}',
    load: () => import('../merge-driver.ts'),
  },
];
