import fs from 'node:fs';
import path from 'node:path';
import { COMMAND, scratchFolder } from '../../helpers/project.ts';

const PROTOCOLS = { claude: 'claude', codex: 'codex', gemini: 'acp', opencode: 'acp', copilot: 'acp' };

/** Puts the stand-ins, under the clients' names, and agboard on a PATH. See main.mjs for the plan. */
export function standIns(plan) {
  const folder = scratchFolder();
  const install = (name, words) =>
    fs.writeFileSync(path.join(folder, name), `#!/bin/sh\nexec '${process.execPath}' ${words} "$@"\n`, { mode: 0o755 });
  for (const [name, protocol] of Object.entries(PROTOCOLS))
    install(name, `'${import.meta.dirname}/main.mjs' ${protocol}`);
  install('agboard', `'${COMMAND}'`);
  fs.writeFileSync(path.join(folder, 'plan.json'), JSON.stringify(plan));
  const log = path.join(folder, 'heard.jsonl');
  fs.writeFileSync(log, '');
  const heardText = () => fs.readFileSync(log, 'utf8');
  return {
    folder,
    env: { STAND_IN: folder, PATH: folder + path.delimiter + process.env.PATH },
    heard: () =>
      heardText()
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    timesHeard: (words) => heardText().split(words).length - 1,
  };
}
