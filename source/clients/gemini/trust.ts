// Gemini CLI trusts folders by their paths, and a worktree lies outside the checkout that the person trusted.
import os from 'node:os';
import path from 'node:path';
import { isWithin, realPath } from '../../processes/sandbox/policy.ts';
import { readSettings } from '../driving/settings.ts';

/** What Gemini CLI would answer for that folder. Of the rules that cover it, the longest decides. */
export function isTrusted(folder: string): boolean {
  const { GEMINI_CLI_HOME, GEMINI_CLI_TRUST_WORKSPACE: forced, GEMINI_CLI_TRUSTED_FOLDERS_PATH: list } = process.env;
  if (forced === 'true' || forced === 'false') return forced === 'true';
  const own = path.join(GEMINI_CLI_HOME || os.homedir(), '.gemini');
  if (readSettings(path.join(own, 'settings.json')).security?.folderTrust?.enabled === false) return true;
  const [, level] =
    Object.entries(readSettings(list || path.join(own, 'trustedFolders.json')))
      .filter(([named, level]) => {
        const covered = realPath(level === 'TRUST_PARENT' ? path.dirname(named) : named);
        return covered && isWithin(realPath(folder) ?? folder, covered);
      })
      .sort(([left], [right]) => right.length - left.length)[0] ?? [];
  return level === 'TRUST_FOLDER' || level === 'TRUST_PARENT';
}
