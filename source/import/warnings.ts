/** What a count of each kind of warning stands for, where they are shown in groups. */
export const WARNING_KINDS = {
  skipped: 'skipped',
  other: 'left in the source',
  value: 'with a value that could not be read',
  reference: 'with a reference that could not be kept',
  duplicate: 'with an ID that is used twice',
  status: 'with a doubtful status',
  conflict: 'with conflict markers',
} as const;

export type Warning = { kind: keyof typeof WARNING_KINDS; text: string };

/** Puts the file or line in front of the warning's text. */
export function warningAt(place: string, { kind, text }: Warning): Warning {
  return { kind, text: `${place}: ${text}` };
}

export function skippedAt(place: string, why: string): Warning {
  return { kind: 'skipped', text: `${place}: Skipped. ${why}` };
}

export function notATask(place: string): Warning {
  return { kind: 'other', text: `${place}: Not imported, as it is no task. It stays where it is.` };
}
