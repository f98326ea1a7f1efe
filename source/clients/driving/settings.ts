import fs from 'node:fs';
import { parse } from 'jsonc-parser/lib/esm/main.js';
import { statFile } from '../files.ts';

/** A client's own JSON, which may hold comments. What is missing or broken reads as empty. */
export const readSettings = (file: string) => Object(statFile(file) && parse(fs.readFileSync(file, 'utf8')));
