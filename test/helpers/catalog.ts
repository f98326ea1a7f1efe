// Every command, loaded.
import { entriesOf, loadAll } from '../../source/cli/command.ts';
import { CATALOG } from '../../source/commands/catalog.ts';

export const GROUPS = await Promise.all(
  CATALOG.groups.map(async (group) => ({ title: group.title, commands: await loadAll(entriesOf([group])) })),
);

export const COMMANDS = GROUPS.flatMap(({ commands }) => commands);
