// Whether a task's commands are confined, and what the person has opened for this project on this machine.

/** Remembered with the work. */
export type SandboxSettings = {
  /** A client has worked on it, and not only the person or a command of their own. */
  isByClient?: true | undefined;
  /** The last `--sandbox` or `--no-sandbox`, and when it was typed. */
  sandboxFlag?: { isOn: boolean; at: number } | undefined;
};

/** `isProven` says that the command has passed outside the sandbox. */
export type SandboxQuestion = { command: string; output: string; isProven: boolean; askedAt: string };

export type SandboxChoice = {
  /** When the person turned the sandbox off. */
  offAt: number | null;
  hasNetwork: boolean;
  readable: string[];
  writable: string[];
  question: SandboxQuestion | null;
  /** Commands whose failures count against tasks, since the person chose to open nothing for them. */
  declined: string[];
  answeredAt?: number;
};

export const NO_CHOICE: SandboxChoice = {
  offAt: null,
  hasNetwork: false,
  readable: [],
  writable: [],
  question: null,
  declined: [],
};

export type SandboxAnswer = { kind: 'network' | 'off' | 'keep' | 'reset' } | { kind: 'read' | 'write'; path: string };

/** In the order in which a question offers them. */
export const SANDBOX_ANSWERS = [
  { kind: 'network', label: 'Give them the network, with my registry settings' },
  { kind: 'read', label: 'Let them read a path' },
  { kind: 'write', label: 'Let them read and write a path, or use a socket' },
  { kind: 'off', label: "No sandbox: run agents' code with all my rights" },
  { kind: 'keep', label: 'Open nothing, and count its failures against tasks' },
] as const;

/** Of a flag and the person's turning the sandbox off, the later one counts. */
export function isConfined({ isByClient, sandboxFlag }: SandboxSettings, { offAt }: SandboxChoice): boolean {
  if (offAt !== null && offAt >= (sandboxFlag?.at ?? 0)) return false;
  return sandboxFlag?.isOn ?? isByClient ?? false;
}

export function withAnswer(choice: SandboxChoice, answer: SandboxAnswer): SandboxChoice {
  const answered = { ...choice, question: null };
  const others = (paths: string[]): string[] => paths.filter((each) => !('path' in answer) || each !== answer.path);
  switch (answer.kind) {
    case 'reset':
      return NO_CHOICE;
    case 'off':
      return { ...answered, offAt: Date.now() };
    case 'keep':
      return { ...answered, declined: choice.declined.concat(choice.question?.command ?? []) };
    case 'network':
      return { ...answered, offAt: null, hasNetwork: true };
    case 'read':
      return {
        ...answered,
        offAt: null,
        readable: [...others(choice.readable), answer.path],
        writable: others(choice.writable),
      };
    case 'write':
      return {
        ...answered,
        offAt: null,
        readable: others(choice.readable),
        writable: [...others(choice.writable), answer.path],
      };
  }
}

export function describeChoice({ offAt, hasNetwork, readable, writable }: SandboxChoice): string {
  if (offAt !== null) return "off for this project, so agents' code runs with all your rights";
  const opened = [
    ...(hasNetwork ? ['the network'] : []),
    ...readable.map((each) => `${each} to read`),
    ...writable.map((each) => `${each} to write`),
  ];
  return opened.length > 0 ? `on for clients' work, with ${opened.join(', ')}` : "on for clients' work";
}

const REFUSAL =
  /read-only file system|EROFS|operation not permitted|network is unreachable|ENETUNREACH|ENOTFOUND|EAI_AGAIN|(could not|couldn't|failed to) resolve host|name resolution|name or service not known|UnknownHost|no such host|connection refused|ECONNREFUSED|offline mode|docker\.sock/i;

/** What programs print when a write, the network or a socket is withheld. */
export const looksRefused = (output: string): boolean => REFUSAL.test(output);

export function describeQuestion({ isProven }: SandboxQuestion): string {
  return isProven
    ? "Without any task's work, a command of this project passes outside the sandbox and fails inside."
    : "Without any task's work, a command of this project fails in the sandbox, which seems to refuse it something.";
}
