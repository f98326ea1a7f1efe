import meow from 'meow';
import { description, name, version } from '../../package.json';
import type { Reply } from './command.ts';
import { overview } from './help.ts';

/** `agboard --help` and `agboard --version`. */
export function about(topic: 'help' | 'version'): Reply {
  if (topic === 'version') return { json: { version }, text: () => version };
  const importMeta = { url: import.meta.url } as ImportMeta;
  const cli = meow(overview(description), { importMeta, pkg: { name, version }, argv: [], helpIndent: 0 });
  return { json: { help: cli.help.trim() }, text: () => cli.help.trim() };
}
