// Gemini CLI's plan mode writes a plan and then leaves the mode, so a policy takes the other tools away instead.
import fs from 'node:fs';
import path from 'node:path';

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
export function readOnlyFlag(promptFile: string): string {
  const file = path.join(path.dirname(promptFile), 'read-only.toml');
  fs.writeFileSync(file, POLICY);
  return `--admin-policy=${file}`;
}
