import meow from 'meow';
import { description, name, version } from '../../../package.json';
import type { Reply } from './command.ts';
import { overview } from './help.ts';

/** `agboard --help` and `agboard --version`. */
export function about(topic: 'help' | 'version'): Reply {
  const pkg = { name, version, description };
  const cli = meow(overview(), { importMeta: { url: import.meta.url } as ImportMeta, pkg, argv: [], helpIndent: 0 });
  if (topic === 'version') return { json: { version }, text: () => version };
  return { json: { help: cli.help.trim() }, text: () => cli.help.trim() };
}
