import { readValue } from '../../cli/call.ts';
import { defineCommand, type Reply } from '../../cli/command.ts';
import { safeJson } from '../../text/escape.ts';

export const command = defineCommand({
  args: '[NAME…]',
  summary: 'Print JSON Schemas for the files and the output',
  details:
    "NAME is task-file, epic-file, board-file, request, error, or a command, for that command's JSON. Without it, all are printed.",
  examples: ['agboard schema task-file', 'agboard schema epic ls'],
  output: 'that schema, or {schemas} by name, with or without the flag',
  async run(call, commands) {
    const { allSchemas, jsonSchemaOf } = await import('./all-schemas.ts');
    const schemas = await allSchemas(commands);
    const reply = (json: unknown): Reply => ({ json, text: () => safeJson(json, 2) });
    const name = call.args.join(' ');
    if (!name)
      return reply({ schemas: Object.fromEntries([...schemas].map(([key, each]) => [key, jsonSchemaOf(each)])) });

    const { nearest } = await import('../../text/nearest.ts');
    const advice = `task-file, epic-file, board-file, request, error or a command's name. The nearest is "${nearest(name, [...schemas.keys()])}"`;
    return reply(jsonSchemaOf(readValue(name, (typed) => schemas.get(typed), 'schema', advice)));
  },
});
