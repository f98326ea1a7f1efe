import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGENTS_LINES, SKILL } from '../../../source/agents/setup/instructions.ts';
import { findCommand, parseCommandLine } from '../../../source/cli/parse.ts';
import { hooksPart } from '../../../source/clients/parts/json-parts.ts';
import { readRequest } from '../../../source/operations/tasks/decisions.ts';
import { COMMANDS } from '../../helpers/catalog.ts';

test("adding the hooks and removing them gives back the user's text, however it is laid out", () => {
  const part = hooksPart('claude', 'settings.json');
  const groups = fc.array(fc.record({ hooks: fc.array(fc.record({ command: fc.string() })) }), {
    minLength: 1,
    maxLength: 2,
  });
  const hooks = fc.dictionary(fc.constantFrom('PostToolUse', 'SessionStart', 'Stop'), groups, { minKeys: 1 });
  const settings = fc.record(
    { env: fc.jsonValue({ maxDepth: 2 }), hooks, model: fc.string() },
    { requiredKeys: ['env'] },
  );
  fc.assert(
    fc.property(
      settings,
      fc.constantFrom('', '  ', '    ', '\t'),
      fc.constantFrom('\n', '\r\n'),
      (value, indent, end) => {
        const text = JSON.stringify(value, undefined, indent).replaceAll('\n', end);
        const added = part.add(text);
        expect(JSON.parse(added).hooks.PostToolUse).toHaveLength((value.hooks?.PostToolUse?.length ?? 0) + 1);
        if (indent) expect(added).toBe(JSON.stringify(JSON.parse(added), undefined, indent).replaceAll('\n', end));
        expect(part.add(added)).toBe(added);
        expect(part.remove(added)).toBe(text);
      },
    ),
    { seed: 4, numRuns: 50 },
  );
});

test('a live hook that the user has changed gets no twin, and is not removed', () => {
  const part = hooksPart('codex', 'hooks.json');
  const changed = part.add(null).replaceAll('agboard hook', 'npx agboard hook --include-pending');
  expect([part.add(changed), part.remove(changed)]).toEqual([changed, changed]);
});

test('every command that agents are taught is one that agboard takes', () => {
  const lines = [...`${SKILL}${AGENTS_LINES}`.matchAll(/(?:`|^)agboard (\w+ [^`\n]+)/gm)].map(([, line]) => line);
  const whole = lines.filter((line) => line !== 'ac check');
  expect(whole.length).toBeGreaterThan(10);
  for (const line of whole) {
    const { command, rest } = findCommand(COMMANDS, line.match(/'[^']*'|"[^"]*"|\S+/g));
    expect(parseCommandLine(command, rest), line).not.toHaveProperty('kind');
  }
  expect(readRequest(JSON.parse(/--request-json '(.*)'/.exec(SKILL)[1])).question.choices).toHaveLength(2);
});
