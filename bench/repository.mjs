import { COMMAND, ENVIRONMENT, newFolder, time } from './measure.mjs';

/** A repository whose one commit has a board of that many tasks, and whatever `write` puts in its folder. */
export function committedBoard(tasks, write = () => {}) {
  const options = { cwd: newFolder(), env: { ...ENVIRONMENT, PATH: process.env.PATH } };
  const git = (...args) => String(time('git', args, options).stdout);
  const agboard = (...args) => String(time(process.execPath, [COMMAND, ...args], options).stdout);
  git('init', '-q');
  git('config', 'user.name', 'Bench');
  git('config', 'user.email', 'bench@example.invalid');
  agboard('init');
  for (let id = 1; id <= tasks; id++) agboard('add', `Task ${id}`);
  write(options.cwd);
  git('add', '--all');
  git('commit', '-qm', 'Begin');
  return { ...options, git, agboard };
}
