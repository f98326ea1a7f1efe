// The life cycle of a task's work on this machine. docs/architecture.md has the table of its transitions.
import type { Task } from '../task.ts';
import type { CheckResult, Conversation, LandMode, WorkSettings } from '../team/work.ts';
import { type Concern, type ConcernKind, despiteVerdict } from './concerns.ts';
import type { Verdict } from './verdict.ts';

/** What was handed in: the change from the commit `base` to `tree`. It never changes, and a ref keeps it. */
export type Submission = {
  id: string;
  base: string;
  tree: string;
  /** From the agent's own commit, if one stands for the whole. */
  subject?: string | undefined;
  concerns?: Concern[] | undefined;
  /** The task's own key at the time. Null for work that a person lands unasked. */
  submittedAt: string | null;
};

/** A submission as one commit on `parent`, which has passed `checks`. If it changes no file, it is `parent` itself. */
export type Candidate = {
  parent: string;
  commit: string;
  /** The message before the commit hooks had it. */
  message: string;
  checks: CheckResult[];
  /** A check failed, and passed when it was run again. */
  isFlaky?: boolean | undefined;
  /** The IDs of the unlanded submissions that `parent` holds, for work that was begun ahead. */
  below?: string[] | undefined;
};

/** A person's word that the submission may land. `subject` is their own for its commit. */
export type Approval = { subject?: string | undefined };

export const SETBACK_KINDS = ['check_failed', 'conflict', 'submodule', 'concern', 'review'] as const;

/** Why work went back. `summary` goes on the board, so only `detail` may hold output or a path of this machine. */
export type Setback = {
  kind: (typeof SETBACK_KINDS)[number];
  summary: string;
  detail: string;
  /** What the agent should do about it, where the kind doesn't say. */
  advice?: string | undefined;
  /** Set if a hook refused the commit's message. */
  refusedSubject?: string | undefined;
};

export type Submitted = {
  submission: Submission;
  /** The mode of the runner whose agent handed it in. */
  landing: LandMode;
  candidate?: Candidate | undefined;
  approval?: Approval | undefined;
  /** A team with a reviewer has taken it up, so from then on only a `verdict` that passes lets it land by itself. */
  needsVerdict?: boolean | undefined;
  verdict?: Verdict | undefined;
  /** The kinds of concern that the runner which last had it lets through. */
  accepted?: ConcernKind[] | undefined;
  /** Why its last landing had to wait. It lasts through another try, so that the task keeps its place in the Inbox. */
  obstacle?: string | undefined;
};

export type WorkState =
  | { kind: 'preparing' }
  /** `sentBack` is the `submittedAt` that the setback ended, until the next try begins. */
  | { kind: 'working'; landing: LandMode; setback?: Setback | undefined; sentBack?: string | null | undefined }
  | ({ kind: 'submitted' } & Submitted)
  | ({ kind: 'offered' } & Submitted)
  /** The target may have been moved to `commit`, which is the candidate with the person's signature. */
  | ({ kind: 'landing'; commit: string } & Submitted)
  /** All of the work is landed or saved. */
  | { kind: 'removing' };

export type WorkEvent =
  | { kind: 'checked-out' }
  | { kind: 'resumed'; landing: LandMode }
  | { kind: 'submitted'; submission: Submission }
  | { kind: 'approved'; submissionId: string; approval: Approval | undefined }
  | { kind: 'checked'; submissionId: string; candidate: Candidate }
  | { kind: 'verdict-due' }
  | { kind: 'judged'; submissionId: string; verdict: Verdict }
  | { kind: 'accepted'; kinds: ConcernKind[] }
  | { kind: 'obstructed'; obstacle: string | undefined }
  | { kind: 'set-back'; setback: Setback }
  /** Work that a person offers unasked gets its `submittedAt` by that. */
  | { kind: 'offered'; submittedAt: string | null }
  | { kind: 'moving'; commit: string }
  | { kind: 'not-moved' }
  | { kind: 'saved' };

function nextOfSubmitted(state: WorkState & { kind: 'submitted' }, event: WorkEvent): WorkState | undefined {
  const { submission, candidate } = state;
  switch (event.kind) {
    case 'approved':
      return event.submissionId === submission.id ? { ...state, approval: event.approval } : undefined;
    case 'checked':
      return event.submissionId === submission.id ? { ...state, candidate: event.candidate } : undefined;
    case 'verdict-due':
      return { ...state, needsVerdict: true };
    case 'judged':
      return event.submissionId === submission.id ? { ...state, verdict: event.verdict } : undefined;
    case 'accepted':
      return { ...state, accepted: event.kinds };
    case 'obstructed':
      return { ...state, obstacle: event.obstacle };
    case 'offered':
      return candidate && isCleared(state)
        ? {
            ...state,
            kind: 'offered',
            submission: { ...submission, submittedAt: event.submittedAt },
            obstacle: undefined,
          }
        : undefined;
    case 'moving':
      return candidate && isCleared(state) ? { ...state, kind: 'landing', commit: event.commit } : undefined;
    default:
      return undefined;
  }
}

/** Undefined if the event can't happen in that state. */
export function next(state: WorkState, event: WorkEvent): WorkState | undefined {
  if (event.kind === 'saved') return { kind: 'removing' };
  if (state.kind === 'removing') return undefined;
  if (state.kind === 'preparing')
    return event.kind === 'checked-out' ? { kind: 'working', landing: 'review' } : undefined;
  if (state.kind === 'landing') {
    const { commit: _, ...rest } = state;
    return event.kind === 'not-moved' ? { ...rest, kind: 'submitted' } : undefined;
  }
  // Only the try that a runner starts can hand in work that lands by itself, so any other way back is for review.
  if (event.kind === 'set-back') {
    const sentBack = state.kind === 'working' ? state.sentBack : state.submission.submittedAt;
    return { kind: 'working', landing: 'review', setback: event.setback, sentBack };
  }
  if (event.kind === 'resumed')
    return { kind: 'working', landing: event.landing, setback: state.kind === 'working' ? state.setback : undefined };
  if (event.kind !== 'submitted') return state.kind === 'submitted' ? nextOfSubmitted(state, event) : undefined;
  const { submission } = event;
  if (state.kind === 'working') return { kind: 'submitted', submission, landing: state.landing };
  const isSame = state.submission.id === submission.id && state.submission.submittedAt === submission.submittedAt;
  return isSame ? { ...state, kind: 'submitted', submission } : { kind: 'submitted', submission, landing: 'review' };
}

/** Those that keep it from landing by itself. */
export function openConcerns({ submission, accepted, verdict }: Submitted): Concern[] {
  return despiteVerdict(submission.concerns ?? [], verdict).filter(({ kind }) => !accepted?.includes(kind));
}

export const lacksPass = ({ needsVerdict, verdict }: Submitted): boolean =>
  Boolean(needsVerdict) && verdict?.result !== 'pass';

const isCleared = (state: Submitted): boolean =>
  state.approval !== undefined || (state.landing !== 'review' && !lacksPass(state) && openConcerns(state).length === 0);

type Summary = Pick<Task, 'submittedAt' | 'review' | 'isDraft' | 'archivedAt'>;

/** A send-back changes only the board, so a submission counts for as long as the task's file still names it. */
export function submittedNow<State extends WorkState>(
  state: State,
  { submittedAt }: Pick<Task, 'submittedAt'>,
): (State & Submitted) | undefined {
  return 'submission' in state && state.submission.submittedAt === submittedAt
    ? (state as State & Submitted)
    : undefined;
}

/** `mode` is that of whoever would land it. Without an approval, it must be the one that the work was submitted under. */
export function mayLand(state: WorkState, task: Summary, mode?: LandMode): boolean {
  const submitted = submittedNow(state, task);
  if (!submitted || task.archivedAt) return false;
  if (submitted.approval) return true;
  const { landing } = submitted;
  return (
    landing === (mode ?? landing) && isCleared(submitted) && !task.review && !task.isDraft && task.submittedAt !== null
  );
}

/** What a person has approved, or is in a pull request, is past a model's review. */
export function isUnjudged(state: WorkState, task: Pick<Task, 'submittedAt' | 'assignee'>): boolean {
  const submitted = submittedNow(state, task);
  return submitted?.kind === 'submitted' && !submitted.verdict && !submitted.approval && task.assignee === 'ai';
}

/** `version` is that of the work as it is now, which may have been edited since. */
export function verdictOn({ state }: WorkRecord, task: Pick<Task, 'submittedAt'>, version: string): Verdict | null {
  const submitted = submittedNow(state, task);
  return (submitted?.submission.id === version && submitted.verdict) || null;
}

/** A task's pull request, from before it is pushed. It outlasts a send-back, so that the next try updates it. */
export type Offer = {
  repository: { owner: string; repo: string; host?: string | undefined };
  /** On the remote, and the commit that was last sent to it. */
  branch: string;
  pushed?: string | undefined;
  number?: number | undefined;
  title?: string | undefined;
  /** It was closed without merging, and the person has been asked. */
  isClosed?: boolean | undefined;
  /** Why GitHub could not be asked about it. */
  trouble?: string | undefined;
};

/** Where work starts from, and lands. */
export type Target = {
  /** The top of the user's checkout, and the folder in it from which the work was started. */
  checkout: string;
  subfolder: string;
  /** Where the repository keeps the board. */
  boardPath: string;
  into: string;
  /** The work follows this remote's `into`, and not the local one. */
  remote?: string | undefined;
  /** Landing it means a pull request. */
  isForPullRequest?: boolean | undefined;
};

/** A file that the setup changed: the hash that it left, and the index entry (`MODE HASH`) from before, if any. */
export type SetupEdit = { after: string; before?: string | undefined };

/** One task's branch and worktree. Each step is noted before it is taken, so that a later process can finish it. */
export type WorkRecord = WorkSettings &
  Target & {
    uid: string;
    /** As it was last seen. A merge may have renumbered the task since. */
    taskId: number;
    startedBy: 'runner' | 'hand';
    /** In milliseconds, as is `preparedAt`. */
    startedAt: number;
    branch: string;
    worktree: string;
    /** It has been put on top of dependencies that had not landed. */
    isAhead?: boolean | undefined;
    /** The commit that the worktree's files were last brought up to: the target's, with any work below on top. */
    base: string;
    state: WorkState;
    /** When the first setup ended. */
    preparedAt?: number | undefined;
    /** Stands for the setup command, and the base and manifests that it last passed with. */
    setupStamp?: string | undefined;
    setupEdits: Record<string, SetupEdit>;
    copiedFiles: string[];
    /** Set while a command of agboard's may change the worktree: the tree to go back to if that is cut off. */
    restoreTo?: string | undefined;
    /** Stays the same from try to try where it can, since the setup may have written it into a file. */
    port?: number | undefined;
    /** Commits that the agent put on the target itself, which the person has been asked about. */
    strayCommits?: string[] | undefined;
    /** The work as a reviewer last failed it, so that the next review can look at the fix. */
    failedReview?: (Pick<Submission, 'base' | 'tree'> & { verdict: Verdict }) | undefined;
    /** The concerns that the work has gone back for, each as its kind and path. */
    raisedConcerns?: string[] | undefined;
    /** Clients' settings in the worktree that came from the target, or that the person has been asked about. */
    seenSettings?: string[] | undefined;
    offer?: Offer | undefined;
    conversation?: Conversation | undefined;
  };

/** A runner starts no task before its dependencies are sound. So one that is open now is work below, or was undone since. */
export const followsDependencies = (record: WorkRecord | undefined): boolean => record?.startedBy === 'runner';

export const setbackOf = ({ state }: WorkRecord): Setback | undefined =>
  state.kind === 'working' ? state.setback : undefined;

/** A setback that the task's file has yet to show, as after a kill between the two writes. */
export const untoldSetback = (
  { state }: WorkRecord,
  { submittedAt }: Pick<Task, 'submittedAt'>,
): Setback | undefined => (state.kind === 'working' && state.sentBack === submittedAt ? state.setback : undefined);

/** Its pull request has the work as it was submitted, so only GitHub's outcome is awaited. */
export const isOffered = ({ state }: WorkRecord, task: Pick<Task, 'submittedAt'>): boolean =>
  task.submittedAt !== null && submittedNow(state, task)?.kind === 'offered';
