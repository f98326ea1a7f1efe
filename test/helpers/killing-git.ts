import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { scratchFolder } from './project.ts';

/** Variables under which a command is killed as it starts git for the `count`th time with an argument like `pattern`. */
export function killedAtGitCall(count, pattern = '*') {
  const folder = scratchFolder();
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const script = `#!/bin/sh
case "$*" in ${pattern})
  echo >>"${folder}/calls"
  [ "$(wc -l <"${folder}/calls")" -ge ${count} ] && { kill -9 $PPID; exit 1; }
esac
exec "${git}" "$@"
`;
  fs.writeFileSync(path.join(folder, 'git'), script, { mode: 0o755 });
  return { PATH: `${folder}${path.delimiter}${process.env.PATH}` };
}
