import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isWithin, realPath } from '../../processes/sandbox/policy.ts';
import { acpDriver } from '../acp/driver.ts';
import type { Driver } from '../driver.ts';
import { untrustedNotice } from '../driving/messages.ts';
import { readSettings } from '../driving/settings.ts';
import { modelFlag } from '../launch.ts';

/** Gemini CLI's plan mode writes a plan and then leaves the mode, so this takes the other tools away instead. */
const POLICY = `[[rule]]
toolName = "*"
decision = "deny"
priority = 900

[[rule]]
toolName = ["read_file", "read_many_files", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 901
`;

/** The policy's file goes beside the prompt's, and is removed with it. */
function readOnlyFlag(promptFile: string): string {
  const file = path.join(path.dirname(promptFile), 'read-only.toml');
  fs.writeFileSync(file, POLICY);
  return `--admin-policy=${file}`;
}

/**
 * Gemini CLI trusts folders by their paths, and a worktree lies outside the checkout that the person trusted.
 * This is what it would answer for that folder. Of the rules that cover it, the longest decides.
 */
function isTrusted(folder: string): boolean {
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

export const driver: Driver = acpDriver({
  // Its file tools refuse a path outside these folders without asking.
  command: ({ worktree, writableFolders, model, access, promptFile }) => [
    'gemini',
    ...[worktree, ...writableFolders].map((folder) => `--include-directories=${folder}`),
    '--acp',
    ...modelFlag(model),
    ...(access === 'read' ? [readOnlyFlag(promptFile)] : []),
  ],
  variables({ folder, worktree, checkout }, host) {
    const original = path.join(checkout, path.relative(worktree, folder));
    const trusted = isTrusted(original);
    if (!trusted) host.notice(untrustedNotice('Gemini CLI', original, "GEMINI.md and the project's settings"));
    return { GEMINI_CLI_TRUST_WORKSPACE: String(trusted) };
  },
  isTitleCommand: true,
  cancelsOnlyAtRequests: true,
  reportsCost: false,
  takeoverCommand: (conversationId) => ['gemini', '--resume', conversationId],
});
