import { defineCommand } from '../../cli/command.ts';
import { plainLine } from '../../text/escape.ts';

export const command = defineCommand({
  summary: "Print the folder that holds the board's files",
  examples: ['agboard path'],
  output: '{folder}',
  schema: ({ z, text }) => z.object({ folder: text }),
  async run(call) {
    const folder = await call.root();
    return { json: { folder }, text: () => plainLine(folder) };
  },
});
