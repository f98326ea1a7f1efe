// Work as a released agboard left it: a project, its worktrees and its data folder, kept as one JSON file for each state.
import fs from 'node:fs';
import path from 'node:path';
import { workPath } from '../../source/store/work/place.ts';
import { REPOSITORY, writeFile } from './project.ts';
import { checkoutAt } from './repositories.ts';
import { teamIn } from './team.ts';

const FIXTURES = path.join(REPOSITORY, 'test/fixtures');
const fileOf = (fixture, state) => path.join(FIXTURES, fixture, `${state}.json`);

/** `[fixture, state]` for all that is kept, such as `['data-1', 'blocked']`. */
export const KEPT_WORK = fs
  .readdirSync(FIXTURES)
  .filter((name) => name.startsWith('data-'))
  .flatMap((fixture) => fs.readdirSync(path.join(FIXTURES, fixture)).map((file) => [fixture, path.parse(file).name]));

/** By the name that stands for each in a fixture. The place of a board's work is named after the project's path. */
const foldersOf = ({ top, root }) => ({ PROJECT: top, REMOTE: `${top}-remote`, WORK: workPath(root) });
/** A record names the host of its pull request, and GitHub's emulator has another port each time. */
const hosts = () => (process.env.GITHUB_API_URL ? { GITHUB: new URL(process.env.GITHUB_API_URL).host } : {});

const TEXT = new TextDecoder('utf8', { fatal: true });

function asStored(bytes, folders) {
  try {
    const longestFirst = Object.entries({ ...folders, ...hosts() }).sort(([, a], [, b]) => b.length - a.length);
    if (bytes.includes(0)) throw new Error('Not text');
    return longestFirst.reduce((text, [name, folder]) => text.replaceAll(folder, `<${name}>`), TEXT.decode(bytes));
  } catch {
    return { base64: bytes.toString('base64') };
  }
}

/** The board's caches are left out. */
export function keepWork(project, fixture, state) {
  const folders = foldersOf(project);
  const entries = {};
  for (const [name, folder] of Object.entries(folders).filter(([, each]) => fs.existsSync(each))) {
    for (const entry of fs.readdirSync(folder, { recursive: true }).sort()) {
      const file = path.join(folder, entry);
      if (entry.includes('.agboard/.local')) continue;
      if (fs.statSync(file).isFile()) entries[`${name}/${entry}`] = asStored(fs.readFileSync(file), folders);
      else if (fs.readdirSync(file).length === 0) entries[`${name}/${entry}`] = null;
    }
  }
  const local = Object.keys(entries).find((entry) => `${entries[entry]}`.includes(process.env.TEST_SCRATCH));
  if (local) throw new Error(`${local} names a folder of this machine.`);
  writeFile(fileOf(fixture, state), `${JSON.stringify(entries, null, 2)}\n`);
}

/** Writes it out under `top`, and gives a team for it. */
export function openKeptWork(top, fixture, state) {
  const entries = Object.entries(JSON.parse(fs.readFileSync(fileOf(fixture, state), 'utf8')));
  const writeAll = (folders, isWanted) => {
    for (const [entry, stored] of entries.filter(([each]) => isWanted(each))) {
      const file = entry.replace(/^\w+/, (name) => folders[name]);
      if (stored === null) fs.mkdirSync(file, { recursive: true });
      else if (stored.base64) writeFile(file, Buffer.from(stored.base64, 'base64'));
      else
        writeFile(
          file,
          stored.replace(/<(PROJECT|REMOTE|WORK|GITHUB)>/g, (_, name) => ({ ...folders, ...hosts() })[name]),
        );
    }
  };
  const project = checkoutAt(top);
  // The place of the work can be told only once the repository and its board are there.
  writeAll({ PROJECT: top }, (entry) => entry.startsWith('PROJECT/'));
  writeAll(foldersOf(project), () => true);
  return teamIn(project);
}
