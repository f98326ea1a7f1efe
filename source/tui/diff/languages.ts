import type { LanguageFn } from 'highlight.js';

export type Language = { name: string; endings: string[]; load: () => Promise<{ default: LanguageFn }> };

const language = (name: string, endings: string, load: Language['load']): Language => ({
  name,
  endings: endings.split(' '),
  load,
});

/** Each import is written out, so that the build makes it a file of its own. */
const LANGUAGES = [
  language('bash', 'sh bash zsh', () => import('highlight.js/lib/languages/bash')),
  language('c', 'c h', () => import('highlight.js/lib/languages/c')),
  language('cpp', 'cc cpp cxx hpp hh', () => import('highlight.js/lib/languages/cpp')),
  language('csharp', 'cs', () => import('highlight.js/lib/languages/csharp')),
  language('css', 'css', () => import('highlight.js/lib/languages/css')),
  language('dart', 'dart', () => import('highlight.js/lib/languages/dart')),
  language('dockerfile', 'dockerfile', () => import('highlight.js/lib/languages/dockerfile')),
  language('elixir', 'ex exs', () => import('highlight.js/lib/languages/elixir')),
  language('go', 'go', () => import('highlight.js/lib/languages/go')),
  language('graphql', 'graphql gql', () => import('highlight.js/lib/languages/graphql')),
  language('haskell', 'hs', () => import('highlight.js/lib/languages/haskell')),
  language('ini', 'ini toml cfg', () => import('highlight.js/lib/languages/ini')),
  language('java', 'java', () => import('highlight.js/lib/languages/java')),
  language('javascript', 'js jsx mjs cjs', () => import('highlight.js/lib/languages/javascript')),
  language('json', 'json jsonc', () => import('highlight.js/lib/languages/json')),
  language('kotlin', 'kt kts', () => import('highlight.js/lib/languages/kotlin')),
  language('lua', 'lua', () => import('highlight.js/lib/languages/lua')),
  language('makefile', 'makefile mk', () => import('highlight.js/lib/languages/makefile')),
  language('markdown', 'md mdx', () => import('highlight.js/lib/languages/markdown')),
  language('php', 'php', () => import('highlight.js/lib/languages/php')),
  language('python', 'py pyi', () => import('highlight.js/lib/languages/python')),
  language('ruby', 'rb gemfile rakefile', () => import('highlight.js/lib/languages/ruby')),
  language('rust', 'rs', () => import('highlight.js/lib/languages/rust')),
  language('scala', 'scala', () => import('highlight.js/lib/languages/scala')),
  language('scss', 'scss less', () => import('highlight.js/lib/languages/scss')),
  language('sql', 'sql', () => import('highlight.js/lib/languages/sql')),
  language('swift', 'swift', () => import('highlight.js/lib/languages/swift')),
  language('typescript', 'ts tsx mts cts', () => import('highlight.js/lib/languages/typescript')),
  language('xml', 'html xml svg vue svelte', () => import('highlight.js/lib/languages/xml')),
  language('yaml', 'yml yaml', () => import('highlight.js/lib/languages/yaml')),
];

/** By the file's extension, or its whole name if it has none. */
export function languageOf(path: string): Language | undefined {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? '';
  return LANGUAGES.find(({ endings }) => endings.includes(ending));
}
