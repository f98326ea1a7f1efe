const MIB = 1024 * 1024;

export const LIMITS = {
  fileBytes: 2 * MIB,
  /** Beyond `fileBytes`, for releasing or archiving a task whose file is full. */
  taskReserveBytes: 64 * 1024,
  attachmentBytes: 10 * MIB,
  frontmatterDepth: 32,
  frontmatterAliases: 100,
  tasks: 100_000,
  /** IDs have at most 15 digits. Those above this are valid, but new IDs don't count on from them, so room remains. */
  countedTaskId: 900_000_000_000_000,
  batch: 10_000,
  batchBytes: 32 * MIB,
  planTasks: 100,
  /** For a planner's result, and for the document that it starts from. */
  planBytes: MIB,
  title: 200,
  boardName: 50,
  epicId: 64,
  label: 200,
  agentName: 100,
  reason: 10_000,
  command: 2000,
  jobs: 32,
  question: 2000,
  questionPreview: 200,
  choiceLabel: 200,
  timeoutSeconds: 86_400,
} as const;

/** A limit in bytes, as a message names it. */
export const inMebibytes = (bytes: number): string => `${Math.floor(bytes / MIB)} MiB`;
