// Stands in for the types of highlight.js, which would declare a browser's globals for the whole program.
declare module 'highlight.js' {
  export type LanguageFn = (hljs: never) => unknown;
}

declare module 'highlight.js/lib/languages/*' {
  const grammar: import('highlight.js').LanguageFn;
  export default grammar;
}
