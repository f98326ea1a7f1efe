import Conf from 'conf';

/** One of the user's own settings files. A damaged one counts as empty. */
export function userConfig<T extends Record<string, unknown>>(configName: string): Conf<T> {
  const cwd = process.env.AGBOARD_HOME || undefined;
  return new Conf<T>({ projectName: 'agboard', projectSuffix: '', configName, cwd, clearInvalidConfig: true });
}
