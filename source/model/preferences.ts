/** The user's own settings, which hold for every board. Each is on or off. */
export const PREFERENCES = {
  mouse: { default: true, help: 'The mouse selects and scrolls on the board' },
  bell: { default: true, help: "A new question rings the terminal's bell" },
  notifications: { default: true, help: "A new question sends the terminal's notification" },
  guideSeen: { default: false, help: 'The first-run guide was taken or skipped' },
} as const;

export type PreferenceKey = keyof typeof PREFERENCES;
export type Preferences = Record<PreferenceKey, boolean>;

export const PREFERENCE_KEYS = Object.keys(PREFERENCES) as PreferenceKey[];
