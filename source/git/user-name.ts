/** Git's `user.name` for that folder. Undefined if it is not set, or there is no git. */
export async function gitUserName(folder: string): Promise<string | undefined> {
  // Each of a person's writes asks this, and loading execa would take longer than the rest of the write.
  const { execFile } = await import('node:child_process');
  return new Promise((resolve) => {
    execFile(
      'git',
      ['config', '--get', 'user.name'],
      { cwd: folder, timeout: 5000, windowsHide: true },
      (error, name) => resolve(error ? undefined : name.trim() || undefined),
    );
  });
}
