import type { LanguageFn } from 'highlight.js';

export type Language = { name: string; endings: string; load: () => Promise<{ default: LanguageFn }> };

/** Each import is written out, so that the build makes it a file of its own. */
const LANGUAGES: Language[] = [
  { name: 'bash', endings: 'sh bash zsh', load: () => import('highlight.js/lib/languages/bash') },
  { name: 'c', endings: 'c h', load: () => import('highlight.js/lib/languages/c') },
  { name: 'cpp', endings: 'cc cpp cxx hpp hh', load: () => import('highlight.js/lib/languages/cpp') },
  { name: 'csharp', endings: 'cs', load: () => import('highlight.js/lib/languages/csharp') },
  { name: 'css', endings: 'css', load: () => import('highlight.js/lib/languages/css') },
  { name: 'dart', endings: 'dart', load: () => import('highlight.js/lib/languages/dart') },
  { name: 'dockerfile', endings: 'dockerfile', load: () => import('highlight.js/lib/languages/dockerfile') },
  { name: 'elixir', endings: 'ex exs', load: () => import('highlight.js/lib/languages/elixir') },
  { name: 'go', endings: 'go', load: () => import('highlight.js/lib/languages/go') },
  { name: 'graphql', endings: 'graphql gql', load: () => import('highlight.js/lib/languages/graphql') },
  { name: 'haskell', endings: 'hs', load: () => import('highlight.js/lib/languages/haskell') },
  { name: 'ini', endings: 'ini toml cfg', load: () => import('highlight.js/lib/languages/ini') },
  { name: 'java', endings: 'java', load: () => import('highlight.js/lib/languages/java') },
  { name: 'javascript', endings: 'js jsx mjs cjs', load: () => import('highlight.js/lib/languages/javascript') },
  { name: 'json', endings: 'json jsonc', load: () => import('highlight.js/lib/languages/json') },
  { name: 'kotlin', endings: 'kt kts', load: () => import('highlight.js/lib/languages/kotlin') },
  { name: 'lua', endings: 'lua', load: () => import('highlight.js/lib/languages/lua') },
  { name: 'makefile', endings: 'makefile mk', load: () => import('highlight.js/lib/languages/makefile') },
  { name: 'markdown', endings: 'md mdx', load: () => import('highlight.js/lib/languages/markdown') },
  { name: 'php', endings: 'php', load: () => import('highlight.js/lib/languages/php') },
  { name: 'python', endings: 'py pyi', load: () => import('highlight.js/lib/languages/python') },
  { name: 'ruby', endings: 'rb gemfile rakefile', load: () => import('highlight.js/lib/languages/ruby') },
  { name: 'rust', endings: 'rs', load: () => import('highlight.js/lib/languages/rust') },
  { name: 'scala', endings: 'scala', load: () => import('highlight.js/lib/languages/scala') },
  { name: 'scss', endings: 'scss less', load: () => import('highlight.js/lib/languages/scss') },
  { name: 'sql', endings: 'sql', load: () => import('highlight.js/lib/languages/sql') },
  { name: 'swift', endings: 'swift', load: () => import('highlight.js/lib/languages/swift') },
  { name: 'typescript', endings: 'ts tsx mts cts', load: () => import('highlight.js/lib/languages/typescript') },
  { name: 'xml', endings: 'html xml svg vue svelte', load: () => import('highlight.js/lib/languages/xml') },
  { name: 'yaml', endings: 'yml yaml', load: () => import('highlight.js/lib/languages/yaml') },
];

/** By the file's extension, or its whole name if it has none. */
export function languageOf(path: string): Language | undefined {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? '';
  return LANGUAGES.find(({ endings }) => endings.split(' ').includes(ending));
}
