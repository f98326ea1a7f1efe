// Every key of a task and of a condition. Reading, writing, schemas, merge, undo and the index follow from these rows.
import type { KeyFor, KeysFor } from './shapes.ts';
import type { Answer, Condition, HistoryEntry, PendingRequest, Run, TaskFields } from './task.ts';

/** How two branches' versions of a key become one. */
type MergeRule<T> =
  /** The side that changed it. If both did, the one that wrote last, and the history keeps the other value. */
  | 'latest'
  /** The same on both sides, since it says that they are one task. */
  | 'identity'
  /** Valid only in certain combinations with the other `state` keys, so all of them come from one side. */
  | 'state'
  /** Set along with the `state` keys. */
  | 'withState'
  /** The time at which something first happened. */
  | ([T] extends [string | null] ? 'earliest' : never)
  /** A counter that only rises. */
  | ([T] extends [number | null] ? 'highest' : never)
  /** Both sides' additions and removals. */
  | ([T] extends [Array<string | number>] ? 'items' : never)
  /** Both sides' entries, in time order. */
  | ([T] extends [Array<{ at: string | null }>] ? 'log' : never)
  /** Condition by condition, as `CONDITION_FIELDS` says. */
  | ([T] extends [Condition[]] ? 'conditions' : never);

/** What undo does with a key that the step changed. */
type UndoRule<T> =
  | { undo: 'never' }
  /** Restores it, unless it has changed again. */
  | { undo: 'value'; name: string }
  /** The `place` keys say where a task stands. They are restored together, and `withPlace` keys along with them. */
  | { undo: 'place' | 'withPlace' }
  /** Takes back the step's own additions and removals. */
  | ([T] extends [Array<string | number>] ? { undo: 'items' } : never)
  | ([T] extends [Condition[]] ? { undo: 'conditions' } : never)
  /** Takes back an answer that no agent has acted on. */
  | ([T] extends [Answer[]] ? { undo: 'answers' } : never);

type Field<T> = KeyFor<T> &
  UndoRule<T> & {
    default: T;
    merge: MergeRule<T>;
    /** Copied into `TaskSummary`, so that lists have it without reading the task's file. */
    indexed: boolean;
    /** What messages call a key that a person edits, as in "Edited labels." */
    name?: string;
  };

type ConditionField<T> = KeyFor<T> & {
  /**
   * Merge and undo treat each key on its own. Wording is never lost: a change to it outlasts the other side's
   * removal of the condition, and the history keeps a version that a merge overrules or an undo drops.
   */
  isWording: boolean;
};

export const CONDITION_FIELDS = {
  id: { shape: 'conditionId', isWording: false },
  text: { shape: 'words', isWording: true },
  done: { shape: 'flag', default: false, isWording: false, synonyms: ['checked', 'complete', 'completed', 'met'] },
  check: { shape: 'words', isOptional: true, isAddition: true, isWording: true },
  topic: { shape: 'text', isOptional: true, isAddition: true, isWording: false },
} satisfies { [Key in keyof Required<Condition>]: ConditionField<Condition[Key]> };

const TEXT = { shape: 'text' } as const;
const TEXT_IF_SET = { shape: 'text', isOptional: true } as const;
const TEXT_OR_NULL = { shape: 'text', default: null } as const;
const TIME_OR_NULL = { shape: 'time', default: null } as const;
const MARKS = { shape: 'text', default: '' } as const;
const FLAG = { shape: 'flag', default: false } as const;

export const REQUEST_KEYS: KeysFor<PendingRequest> = {
  question: TEXT,
  choices: { shape: { list: { keys: { id: TEXT, label: TEXT } }, identity: [['id', 'label']] } },
  recommendedChoiceId: TEXT_IF_SET,
  topic: { ...TEXT_IF_SET, isAddition: true },
  askedAt: TIME_OR_NULL,
};

export const ANSWER_KEYS: KeysFor<Answer> = {
  requestId: TEXT_OR_NULL,
  question: { shape: 'text', default: '' },
  topic: { ...TEXT_IF_SET, isAddition: true },
  askedAt: TIME_OR_NULL,
  actor: { shape: 'party', default: 'human' },
  choiceId: TEXT_OR_NULL,
  choiceLabel: TEXT_OR_NULL,
  text: TEXT_OR_NULL,
  at: TIME_OR_NULL,
};

const HISTORY_KEYS: KeysFor<HistoryEntry> = {
  at: { shape: 'time' },
  kind: TEXT_IF_SET,
  actor: { shape: 'party', isOptional: true },
  by: TEXT_IF_SET,
  reason: { shape: 'text', default: '', synonyms: ['text', 'note', 'message', 'comment'] },
  reopens: { shape: 'flag', isOptional: true, isAddition: true },
};

const RUN_KEYS: KeysFor<Run> = {
  at: { shape: 'time' },
  by: TEXT,
  role: { shape: 'text', default: 'work', isAddition: true },
  client: TEXT_OR_NULL,
  model: TEXT_OR_NULL,
  outcome: TEXT,
  seconds: { shape: 'amount' },
  inputTokens: { shape: 'count', default: null },
  outputTokens: { shape: 'count', default: null },
  costUsd: { shape: 'amount', default: null },
};

/** In the order of the file. A key at its default is not written. */
export const TASK_FIELDS = {
  uid: { ...TEXT_OR_NULL, merge: 'identity', undo: 'never', indexed: true },
  title: { shape: 'title', default: '', merge: 'latest', undo: 'value', indexed: true, name: 'title' },
  assignee: { shape: 'party', default: 'ai', merge: 'latest', undo: 'value', indexed: true, name: 'assignee' },
  owner: { ...TEXT_OR_NULL, isAddition: true, merge: 'latest', undo: 'value', indexed: true, name: 'owner' },
  epicId: {
    shape: 'epicId',
    default: null,
    merge: 'latest',
    undo: 'value',
    indexed: true,
    name: 'epic',
    synonyms: ['epic'],
  },
  taskStatus: {
    shape: 'lane',
    default: 'todo',
    merge: 'state',
    undo: 'place',
    indexed: true,
    synonyms: ['status', 'lane', 'column'],
  },
  agentStatus: {
    shape: 'agentState',
    default: 'idle',
    merge: 'state',
    undo: 'place',
    indexed: true,
    synonyms: ['state'],
  },
  isDraft: { ...FLAG, merge: 'latest', undo: 'value', indexed: true, name: 'draft', synonyms: ['draft'] },
  draftFor: {
    shape: { list: 'taskId', isSet: true },
    default: [],
    isAddition: true,
    merge: 'items',
    undo: 'items',
    indexed: true,
  },
  review: { ...FLAG, merge: 'latest', undo: 'value', indexed: true, name: 'review' },
  submittedAt: { ...TIME_OR_NULL, merge: 'state', undo: 'place', indexed: true },
  labels: {
    shape: { list: 'text', isSet: true },
    default: [],
    merge: 'items',
    undo: 'items',
    indexed: true,
    name: 'labels',
    synonyms: ['tags'],
  },
  dependsOn: {
    shape: { list: 'taskId', isSet: true },
    default: [],
    merge: 'items',
    undo: 'items',
    indexed: true,
    name: 'dependencies',
    synonyms: ['depends', 'dependencies', 'blockedby'],
  },
  claimedBy: { ...TEXT_OR_NULL, merge: 'state', undo: 'place', indexed: true },
  branch: { ...TEXT_OR_NULL, isAddition: true, merge: 'latest', undo: 'never', indexed: true },
  pullRequest: { ...TEXT_OR_NULL, isAddition: true, merge: 'latest', undo: 'never', indexed: true },
  landed: {
    shape: { keys: { commit: TEXT, into: TEXT, at: { shape: 'time' } } },
    default: null,
    isAddition: true,
    merge: 'latest',
    undo: 'never',
    indexed: true,
  },
  createdAt: { ...TIME_OR_NULL, merge: 'earliest', undo: 'never', indexed: true },
  startedAt: { ...TIME_OR_NULL, merge: 'earliest', undo: 'withPlace', indexed: true },
  taskStatusChangedAt: { ...TIME_OR_NULL, merge: 'withState', undo: 'withPlace', indexed: true },
  archivedAt: { ...TIME_OR_NULL, merge: 'earliest', undo: 'place', indexed: true },
  onboardingSample: {
    shape: { keys: { runId: TEXT, ordinal: { shape: 'count' } } },
    default: null,
    merge: 'latest',
    undo: 'never',
    indexed: false,
  },
  source: { shape: { keys: { tool: TEXT, id: TEXT } }, default: null, merge: 'latest', undo: 'never', indexed: true },
  plan: {
    shape: {
      keys: {
        epicId: { shape: 'epicId', default: null },
        marks: MARKS,
        tasks: { shape: { list: { keys: { key: TEXT, uid: TEXT, marks: MARKS } }, identity: [['uid']] } },
      },
    },
    default: null,
    isAddition: true,
    merge: 'latest',
    undo: 'never',
    indexed: true,
  },
  acceptance: {
    shape: { list: { keys: CONDITION_FIELDS }, identity: [['text'], ['id']] },
    default: [],
    merge: 'conditions',
    undo: 'conditions',
    indexed: false,
    synonyms: ['ac', 'acceptancecriteria', 'conditions'],
  },
  nextConditionId: { shape: 'count', default: null, isAddition: true, merge: 'highest', undo: 'never', indexed: false },
  pendingRequestId: { ...TEXT_OR_NULL, merge: 'state', undo: 'place', indexed: true },
  pendingRequest: { shape: { keys: REQUEST_KEYS }, default: null, merge: 'state', undo: 'place', indexed: false },
  requestAnswers: {
    shape: { list: { keys: ANSWER_KEYS }, identity: [['requestId', 'at'], ['question']] },
    default: [],
    merge: 'log',
    undo: 'answers',
    indexed: false,
  },
  runs: {
    shape: { list: { keys: RUN_KEYS }, identity: [['at', 'by']] },
    default: [],
    isAddition: true,
    merge: 'log',
    undo: 'never',
    indexed: false,
  },
  history: {
    shape: { list: { keys: HISTORY_KEYS }, identity: [['at', 'reason'], ['reason']] },
    default: [],
    merge: 'log',
    undo: 'never',
    indexed: false,
  },
} satisfies { [Key in keyof TaskFields]: Field<TaskFields[Key]> };

type Table = typeof TASK_FIELDS;
type Column = 'merge' | 'undo' | 'indexed';

/** The keys whose row has that value in that column. */
type KeysWith<Name extends Column, Value> = {
  [Key in keyof Table]: Table[Key][Name] extends Value ? Key : never;
}[keyof Table];

export const TASK_KEYS = Object.keys(TASK_FIELDS) as Array<keyof TaskFields>;
export const CONDITION_KEYS = Object.keys(CONDITION_FIELDS) as Array<keyof Condition>;
export const WORDING_KEYS = CONDITION_KEYS.filter((key) => CONDITION_FIELDS[key].isWording);

export function keysWith<Name extends Column, const Value extends Table[keyof Table][Name]>(
  column: Name,
  value: Value,
): Array<KeysWith<Name, Value>> {
  return TASK_KEYS.filter((key): key is KeysWith<Name, Value> => TASK_FIELDS[key][column] === value);
}

/** What messages call the parts of a task that a person edits, in the order that messages list them. */
export const PART_NAMES: Partial<Record<keyof TaskFields | 'body', string>> = {
  title: TASK_FIELDS.title.name,
  body: 'description',
  ...Object.fromEntries(Object.entries(TASK_FIELDS).flatMap(([key, row]) => ('name' in row ? [[key, row.name]] : []))),
};
