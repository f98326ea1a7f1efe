export const EXIT_CODES = {
  task_archived: 1,
  task_is_draft: 1,
  task_is_done: 1,
  task_claimed: 1,
  task_blocked: 1,
  task_renumbered: 1,
  human_only: 1,
  invalid_state_for_column: 1,
  request_changed: 1,
  epic_not_found: 1,
  epic_id_taken: 1,
  epic_in_use: 1,
  confirmation_required: 1,
  file_invalid: 1,
  file_error: 1,
  format_unsupported: 1,
  database_busy: 1,
  board_unavailable: 1,
  cursor_invalid: 1,
  wait_timeout: 1,
  git_failed: 1,
  github_failed: 1,
  not_landed: 1,
  check_failed: 1,
  land_conflict: 1,
  land_blocked: 1,
  plan_failed: 1,
  not_trusted: 1,
  sandbox_unavailable: 1,
  remote_unavailable: 1,
  invalid_argument: 2,
  invalid_value: 2,
  invalid_state_for_assignee: 2,
  acceptance_unmet: 2,
  request_choice_unknown: 2,
  dependency_cycle: 2,
  task_not_found: 3,
  project_not_found: 4,
  folder_unbound: 4,
  bound_project_missing: 4,
} as const;

export type ErrorCode = keyof typeof EXIT_CODES;

/** A refusal. `message` says what happened, and `reason` what to do next. */
export class BoardError extends Error {
  override readonly name = 'BoardError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly reason: string,
  ) {
    super(message);
  }
}

/** Goes by name, because the interactive board's bundle has its own copy of the class. */
export function isBoardError(error: unknown): error is BoardError {
  return error instanceof Error && error.name === 'BoardError';
}

/** The `ENOENT` of a failed system call, or undefined for any other error. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'syscall' in error && 'code' in error ? String(error.code) : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For work that the caller can do without, such as reading a cache: any failure gives `fallback`. */
export function tryOr<T, Fallback>(work: () => T, fallback: Fallback): T | Fallback {
  try {
    return work();
  } catch {
    return fallback;
  }
}

/** What this machine can't do, recognised by the words of Node's own error. */
function machineError(error: unknown): BoardError | undefined {
  const message = messageOf(error);
  if (/Cannot allocate Wasm memory|WebAssembly\.Memory\(\): could not allocate/.test(message)) {
    return new BoardError(
      'board_unavailable',
      "WebAssembly can't reserve its memory, which usually means a limit on address space.",
      'Lift the limit (`ulimit -v`), or set NODE_OPTIONS=--disable-wasm-trap-handler, which needs far less.',
    );
  }
  if (/fs-native-extensions-\w+-\w+\.node/.test(message)) {
    return new BoardError(
      'board_unavailable',
      `The native lock that writing needs can't be loaded on this system (${message.split('\n')[0]}).`,
      "It has no build for musl, as on Alpine: use a system with glibc, such as Debian. If this is one, install agboard again, on a disk that isn't mounted noexec.",
    );
  }
  return undefined;
}

export function toBoardError(error: unknown): BoardError {
  if (isBoardError(error)) return error;
  const lack = machineError(error);
  if (lack) return lack;
  if (systemCode(error)) {
    const reason =
      systemCode(error) === 'EROFS'
        ? 'If this runs in a sandbox, the user must allow writing there. `agboard setup --dry-run` says how.'
        : 'Check the path, its permissions and the free disk space.';
    return new BoardError('file_error', messageOf(error), reason);
  }
  return new BoardError(
    'board_unavailable',
    messageOf(error),
    'Run `agboard doctor`. If it finds nothing, this is a bug.',
  );
}

/** The board is away or busy, as during a checkout or a long import. */
const PASSING_TROUBLES: ErrorCode[] = ['board_unavailable', 'project_not_found', 'database_busy'];

export const isPassing = (thrown: unknown): boolean => isBoardError(thrown) && PASSING_TROUBLES.includes(thrown.code);
