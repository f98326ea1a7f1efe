// The parts that bring libraries. They are loaded with the first review, and not before the first frame.
export { languageOf } from './languages.ts';
export { parseFiles } from './parse.ts';
export { loadLanguage, syntaxOf } from './syntax.ts';
export { changedWords } from './words.ts';
