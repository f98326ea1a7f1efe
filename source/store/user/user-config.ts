import Conf from 'conf';

/** One of the user's own settings files. A damaged one counts as empty. */
export function userConfig<T extends Record<string, unknown>>(configName: string): Conf<T> {
  const cwd = process.env.AGBOARD_HOME || undefined;
  // Trimming also takes off the byte order mark that some editors write.
  const deserialize = (text: string): T => JSON.parse(text.trim());
  return new Conf<T>({
    projectName: 'agboard',
    projectSuffix: '',
    configName,
    cwd,
    clearInvalidConfig: true,
    deserialize,
  });
}
