// What a check runs: its command, followed through package scripts, make's targets and shell scripts.
import { posix } from 'node:path';

export type Reach = {
  /** Every word of every command, without its folder. The names of tools are among them. */
  words: Set<string>;
  /** Scripts that are run, and settings that a flag names. */
  files: Set<string>;
  packageScripts: Set<string>;
  targets: Set<string>;
};

export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile', 'justfile', 'Justfile'];

const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|turbo|nx|lerna|run-[sp]|npm-run-all|composer)$/;
const INTERPRETER = /^((ba|z|da)?sh|source|\.|node|tsx|ts-node|bun|deno|python[\d.]*|ruby|perl|php)$/;
const WRAPPER = /^(\w+=.*|env|exec|time|nice|npx|cross-env|if|then|else|do|!|\{|uv|poetry|bundle|run)$/;
const SETTINGS_FLAG = /^(-c|-f|-p|--config|--project|--rcfile)$/;
const FOLDER_FLAG = /^(cd|-C|--prefix|--dir|--cwd)$/;

export function jsonKey(text: string | undefined, key: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(text ?? '')[key] };
  } catch {
    return {};
  }
}

/** The rules for a target, and the settings of a variable, by name. The first target is also under ''. */
export function makeRules(text: string): Map<string, string> {
  const rules = new Map<string, string>();
  const blocks = text.replaceAll('\\\n', ' ').replace(/^[ \t]*(#.*)?\n/gm, '');
  for (const [block, names = '', sign] of blocks.matchAll(/^(\w[^:=\n]*?)([:?+]?=|:).*(\n[ \t].*)*/gm)) {
    const isFirst = sign === ':' && !rules.has('');
    for (const name of [...names.trim().split(/\s+/), ...(isFirst ? [''] : [])])
      rules.set(name, `${rules.get(name) ?? ''}${block}\n`);
  }
  return rules;
}

/** `read` gives a file as it was before the work. `start` is the folder that the commands run in. */
export async function reachOf(
  commands: string[],
  start: string,
  read: (path: string) => Promise<string | undefined>,
): Promise<Reach> {
  const reach: Reach = { words: new Set(), files: new Set(), packageScripts: new Set(), targets: new Set() };
  const queue = new Map(commands.map((text) => [`${start}\0${text}`, { text, from: start }]));
  const follow = (text: unknown, from: string): unknown =>
    typeof text === 'string' && queue.set(`${from}\0${text}`, { text, from });

  async function followScripts(names: string[], folder: string): Promise<void> {
    const scripts = jsonKey(await read(posix.join(folder, 'package.json')), 'scripts');
    const matching = (name: string): string[] =>
      name.endsWith('*') ? Object.keys(scripts).filter((each) => each.startsWith(name.replace(/\*+$/, ''))) : [name];
    for (const name of names.flatMap((each) => matching(each === 't' ? 'test' : each)))
      for (const script of [`pre${name}`, name, `post${name}`]) {
        reach.packageScripts.add(script);
        follow(scripts[script], folder);
      }
  }

  async function followTargets(names: string[], folder: string): Promise<void> {
    const texts = await Promise.all(MAKEFILES.map((name) => read(posix.join(folder, name))));
    const rules = makeRules(texts.join('\n'));
    const wanted = new Set(names.some((name) => rules.has(name)) ? names : ['']);
    for (const name of wanted) {
      reach.targets.add(name);
      const rule = rules.get(name) ?? '';
      const needs = /^[^=\n]*:(?!=)(.*)/.exec(rule)?.[1]?.match(/[\w./-]+/g) ?? [];
      for (const other of [...needs, ...(rule.match(/(?<=\$[({]|\{\{ ?)\w+/g) ?? [])]) wanted.add(other);
      follow(rule.replace(/^\S[^:=\n]*([:?+]?=|:[^;\n]*)|^\s+[@+-]+/gm, '\n').replaceAll('$(MAKE)', 'make'), folder);
    }
  }

  for (const { text, from } of queue.values()) {
    let folder = from;
    for (const command of text.replace(/(^|\s)#.*/g, '').split(/[\n;&|()`]+/)) {
      const words = command.replace(/['"]|(?<=--\w+)=/g, ' ').match(/\S+/g) ?? [];
      for (const word of words) reach.words.add(posix.basename(word));
      const [program = '', ...args] = words.slice(words.findIndex((word) => !WRAPPER.test(word)));
      const after = (flag: RegExp): string[] => words.filter((_, at) => flag.test(words[at - 1] ?? ''));
      const inner = posix.join(folder, after(FOLDER_FLAG)[0] ?? '');
      if (program === 'cd' && !inner.includes('$')) folder = inner;
      const name = posix.basename(program);
      const operands = args.filter((word) => !word.startsWith('-'));
      if (PACKAGE_MANAGER.test(name)) await followScripts(operands, inner);
      if (/^(g?make|just)$/.test(name)) await followTargets(operands, inner);
      if (/sh$/.test(name) && args[0] === '-c') follow(args.slice(1).join(' '), folder);
      const script = INTERPRETER.test(name) ? operands.find((word) => /[./]/.test(word)) : undefined;
      // These programs' flags name the product's own files.
      const settings = /^(test|\[+|grep|rm|mkdir|cp|wc)$/.test(name) ? [] : after(SETTINGS_FLAG);
      for (const word of [...(program.includes('/') ? [program] : []), ...(script ? [script] : []), ...settings]) {
        const file = posix.join(folder, word);
        if (reach.files.has(file)) continue;
        reach.files.add(file);
        const source = await read(file);
        if (file.endsWith('.sh') || /^#!.*sh\b/.test(source ?? '')) follow(source, folder);
      }
    }
  }
  return reach;
}
