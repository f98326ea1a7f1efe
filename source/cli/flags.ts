export type Flag = {
  help: string;
  /** What the value is called in help. A flag without one is a switch. */
  value?: string;
  choices?: readonly string[];
  isRepeatable?: true;
  /** Also takes `-` for stdin, and has a `--…-file` twin. */
  isLongText?: true;
  /** Also has a `--no-…` form. */
  isNegatable?: true;
  /** Its heading on the help page. */
  group?: string;
};

/** Write a table of flags with `satisfies Flags`, so that the compiler keeps each name and kind. */
export type Flags = Record<string, Flag>;

export type NoFlags = Record<never, Flag>;

/** A switch with a `--no-…` form is undefined if neither form is given. */
type ValueOf<F> = F extends { isRepeatable: true }
  ? string[]
  : F extends { value: string }
    ? string | undefined
    : F extends { isNegatable: true }
      ? boolean | undefined
      : boolean;

/** A long text may come from stdin or a file, so it is left out here. `call.longText` reads it. */
export type ValuesOf<F> = { readonly [Name in Exclude<keyof F, NameOf<F, { isLongText: true }>>]: ValueOf<F[Name]> };

/** The names of those flags that are of a kind. */
export type NameOf<F, Kind = Flag> = { [Name in keyof F & string]: F[Name] extends Kind ? Name : never }[keyof F &
  string];

export function namesOf<F extends Flags>(flags: F): NameOf<F>[] {
  return Object.keys(flags) as NameOf<F>[];
}

export function grouped<F extends Flags>(group: string, flags: F): F {
  return Object.fromEntries(Object.entries(flags).map(([name, flag]) => [name, { group, ...flag }])) as F;
}

export const GLOBAL_FLAGS = {
  json: { help: 'Print one JSON document' },
  board: { value: 'DIR', help: 'Use the board in that folder (or AGBOARD_BOARD)' },
  project: { value: 'NAME', help: 'Use that known board' },
  actor: {
    value: 'ACTOR',
    choices: ['human', 'ai'],
    help: 'Who acts (or AGBOARD_ACTOR); by default human on a terminal, else ai',
  },
  as: { value: 'NAME', help: "The agent's name (or AGBOARD_AGENT)" },
  help: { help: 'Show help' },
} satisfies Flags;

export type GlobalFlags = typeof GLOBAL_FLAGS;
