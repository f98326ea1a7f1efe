// Where a Backlog.md project keeps its tasks, and the settings that an import needs.

import path from 'node:path';
import { lineAt } from '../../../format/frontmatter/fault.ts';
import { parseLane } from '../../../model/requests/spelling.ts';
import { parseTime } from '../../../model/time.ts';
import { Fields, readValues } from '../../reading/records.ts';
import { entryAt, SourceFolder } from '../../reading/source-files.ts';
import { type Standing, standingOf, statusKey } from '../../reading/statuses.ts';

export const TASK_FOLDERS = ['tasks', 'completed', 'drafts', 'archive/tasks', 'archive/drafts'];
export const ID_IN_NAME = /^[a-z]+-\d+(\.\d+)*/i;
export const CONFIG_FILES = ['config.yml', 'config.yaml'];
const PROJECT_CONFIG = 'backlog.config.yml';
const WANTED =
  /^(?:project_name|statuses|default_status|priorities|date_format|task_prefix|backlog_directory):.*(?:\n[ \t\]#-].*)*/gm;
const CAMEL_CASE_KEY = /^([a-z]+)([A-Z][a-z]+):/gm;

/** Each key is parsed alone, since Backlog.md reads this file line by line and puts up with bad YAML. */
function readKeys(folder: SourceFolder, file: string): Fields {
  const typed = (folder.has(file) && folder.attempt(file, () => folder.text(file))) || '';
  const text = typed.replace(CAMEL_CASE_KEY, (_, first: string, second: string) => `${first}_${second.toLowerCase()}:`);
  const parts = [...text.matchAll(WANTED)].map(({ 0: yaml, index }) =>
    folder.attempt(file, () => readValues(yaml, lineAt(text, index))),
  );
  return new Fields(Object.assign({}, ...parts));
}

/** Given a project, its backlog.config.yml is preferred. Given the backlog folder, the config.yml inside it is. */
export function readConfig(start: string, backlog: SourceFolder): Fields {
  const own = CONFIG_FILES.find((name) => backlog.has(name));
  const project = start === backlog.root ? path.dirname(start) : start;
  const isOwnMeant = own && (start === backlog.root || !entryAt(project, PROJECT_CONFIG));
  return isOwnMeant ? readKeys(backlog, own) : readKeys(new SourceFolder(project, backlog.warnings), PROJECT_CONFIG);
}

const looksLikeTask = (file: string): boolean => ID_IN_NAME.test(path.posix.basename(file));

/** The folder with the tasks. A setting that points outside `start` is ignored. */
export function backlogFolderIn(start: string): string | undefined {
  const project = new SourceFolder(start, []);
  const config = readKeys(project, PROJECT_CONFIG);
  const chosen = path.posix.join('.', config.text('backlog_directory') ?? 'backlog', '.');
  const isBacklog = (name: string): boolean => {
    const entries = project.list(name).map((entry) => path.posix.basename(entry));
    const isNamed = name === chosen || /^\.?backlog$/.test(path.basename(path.join(start, name)));
    if (isNamed && entries.some((entry) => ['tasks', ...CONFIG_FILES].includes(entry))) return true;
    return TASK_FOLDERS.some((folder) => project.list(path.posix.join(name, folder)).some(looksLikeTask));
  };
  const found = [chosen, 'backlog', '.backlog', '.']
    .filter((name) => !/\\|(^|\/)\.\.(\/|$)/.test(name))
    .find(isBacklog);
  return found && path.resolve(start, found);
}

/** Reads a date in Backlog.md's own spelling, or else with its parts in the order of `dateFormat`, such as `dd/mm/yyyy`. */
export function dateParser(dateFormat = ''): (text: string) => string | undefined {
  const order = (dateFormat.toLowerCase().match(/y+|m+|d+/g) ?? []).slice(0, 3).map((token) => token[0]);
  return (text) => {
    const [, ...parts] = /^(\d+)[-./ ](\d+)[-./ ](\d+)(.*)$/.exec(text.trim()) ?? [];
    const [year, month, day] = ['y', 'm', 'd'].map((token) => parts[order.indexOf(token)]?.padStart(2, '0'));
    return parseTime(text) ?? parseTime(`${year?.padStart(4, '20')}-${month}-${day}${parts[3]}`);
  };
}

// A board names its own statuses. Those that are no common word are understood by their place in its list.

/** `isTold` means that the lane says all that the status does, so it needs no label. */
export type StatusReader = (status: string) => { standing: Standing | undefined; isTold: boolean };

export function statusReader(statuses: string[], defaultStatus: string): StatusReader {
  const standings = new Map(statuses.map((status) => [statusKey(status), standingOf(status)]));
  /** Gives the status a standing that no other has, unless its word means something else. */
  const assume = (status: string | undefined, standing: Standing): void => {
    if (status === undefined || [...standings.values()].includes(standing)) return;
    const known = standings.get(statusKey(status)) ?? standingOf(status);
    if (known === undefined || known === 'backlog') standings.set(statusKey(status), standing);
  };
  assume(defaultStatus, 'todo');
  assume(statuses[0], 'todo');
  assume(statuses.at(-1), 'done');
  if (statuses.length === 3) assume(statuses[1], 'doing');

  return (status) => {
    const configured = standings.get(statusKey(status));
    const standing = configured ?? standingOf(status);
    const isLane = standing === 'todo' || standing === 'doing' || standing === 'done';
    const isOnlyOne = [...standings.values()].filter((each) => each === standing).length === 1;
    const isTold = parseLane(status) !== undefined || (isLane && configured !== undefined && isOnlyOne);
    return { standing, isTold: isTold || statusKey(status) === 'draft' };
  };
}
