import { isMap, type Values } from '../../format/frontmatter/document.ts';
import { FileFault, lineAt } from '../../format/frontmatter/fault.ts';
import { splitFile } from '../../format/frontmatter/split.ts';
import { parseYaml } from '../../format/frontmatter/yaml-values.ts';

const quoted = (text: string): string => JSON.stringify(text.trim());

/** Backlog.md takes `@name` without quotes, which YAML doesn't. */
function quoteNames(yaml: string): string {
  return yaml
    .replace(/^([\w-]+: +| *- +)(@.*)$/gm, (_, lead: string, name: string) => lead + quoted(name))
    .replace(/^([\w-]+: +\[)(.*)\] *$/gm, (_, lead: string, items: string) => {
      return `${lead}${items.replace(/(?<=^|,) *@[^,'"]*(?=,|$)/g, quoted)}]`;
    });
}

/** A title typed by hand may hold `: `, or ` #`, where YAML would cut it. */
function quoteTitle(yaml: string): string {
  return yaml.replace(/^title: +([^\s'"|>].*)$(?!\n+[ \t]+\S)/m, (_, title: string) => `title: ${quoted(title)}`);
}

export function readValues(yaml: string, firstLine = 1): Values {
  let value: unknown;
  try {
    ({ value } = parseYaml(quoteTitle(yaml), firstLine));
  } catch {
    ({ value } = parseYaml(quoteNames(quoteTitle(yaml)), firstLine));
  }
  if (value === null || isMap(value)) return value ?? {};
  throw new FileFault('The YAML must be lines of `key: value`.', firstLine);
}

export function readDocument(text: string): { values: Values; markdown: string } {
  const { open, yaml, rest } = splitFile(text);
  return { values: readValues(yaml, lineAt(text, open.length)), markdown: rest };
}
