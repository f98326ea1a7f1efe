// Where a Backlog.md project keeps its tasks, and the settings that an import needs.

import path from 'node:path';
import { lineAt } from '../../../format/frontmatter/fault.ts';
import { Fields } from '../../reading/fields.ts';
import { readValues } from '../../reading/frontmatter.ts';
import { entryAt, SourceFolder } from '../../reading/source-files.ts';
import { looksLikeTask, TASK_FOLDERS } from './task.ts';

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
