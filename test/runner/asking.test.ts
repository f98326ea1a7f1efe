import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BoardError } from '../../source/model/errors.ts';
import { askAgent } from '../../source/runner/jobs/ask-agent.ts';
import { Job } from '../../source/runner/jobs/job.ts';
import { RunState } from '../../source/runner/run-state.ts';
import { writeFile } from '../helpers/project.ts';
import { teamProject } from '../helpers/team.ts';

function read(result) {
  if (result?.ok !== true) throw new BoardError('invalid_value', 'It lacks ok.', '');
  return result;
}

function ask(team, source = {}) {
  for (const name of ['NOTES', 'PATH']) vi.stubEnv(name, team.env[name]);
  onTestFinished(() => vi.unstubAllEnvs());
  const { signal } = new AbortController();
  const options = { clients: [null], words: team.agent.slice(1), folder: team.top, signal, onEvent() {} };
  return askAgent({
    run: new RunState(team.agentSession, options, undefined),
    agent: new Job(team.agentSession, { taskId: 1 }, 'One', null, true, signal),
    role: 'plan',
    prompt: 'THE PROMPT\n',
    source: { uid: 'abc', checkout: team.top, commit: team.git('rev-parse', 'HEAD'), subfolder: '', ...source },
    read,
  });
}

test('a read-only agent changes neither the repository nor the board, and its copy is removed', async () => {
  const team = await teamProject(['One']);
  team.everyStep(`{ pwd; echo $AGBOARD_ROLE; agboard add Two; agboard show 1; } > "$NOTES/seen" 2>&1
    echo more >> code.txt; git commit -qam Mine; git branch mine; echo noise >&2; echo '{"ok": true}'`);
  const refs = team.git('for-each-ref');
  expect(await ask(team)).toMatchObject({ value: { ok: true } });
  const [folder, role, ...said] = team.note('seen').split('\n');
  expect([fs.existsSync(folder), role]).toEqual([false, 'plan']);
  expect(said.join('\n')).toMatch(/may not change the board.*One/s);
  expect([team.git('for-each-ref'), team.git('status', '--porcelain')]).toEqual([refs, '']);
});

test.each([
  ['echo Fine', 'The result is not JSON.'],
  ['echo {}', 'It lacks ok.'],
  ['true', 'There was no result.'],
  [`echo '{"ok": true}'; exit 3`, 'The agent exited with code 3.'],
  ['yes | head -c 9000000 | tr -d "\\n"', 'The result is longer than 2 MiB.'],
])('after `%s` the result is asked for once more, and no more', async (step, fault) => {
  const team = await teamProject(['One']);
  team.steps(1, step, step, step, `printf 'See {this}:\\n\`\`\`json\\n{"ok": true}\\n\`\`\`\\n'`);
  const answer = await ask(team);
  expect([answer.value, answer.fault]).toEqual([undefined, fault]);
  expect(team.prompt(1, 2)).toContain(`THE PROMPT\n\nYour last result can't be used. ${fault}`);
  expect(await ask(team)).toMatchObject({ value: { ok: true } });
});

test("the clients' settings in the copy are those of the base", async () => {
  const team = await teamProject(['One'], { files: { '.claude/settings.json': 'trusted\n' } });
  const base = team.git('rev-parse', 'HEAD');
  for (const file of ['.claude/settings.json', 'sub/.codex/config.toml', 'code.txt'])
    writeFile(path.join(team.top, file), 'new\n');
  team.save('Change');
  team.everyStep(`cat .claude/settings.json sub/.codex/config.toml code.txt > "$NOTES/seen"; echo '{"ok": true}'`);
  await ask(team, { base });
  expect(team.note('seen')).toBe('trusted\nnew\n');
});
