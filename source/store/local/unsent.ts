// Text that was typed on the board and never sent. Each opening of the board has a file, so two never clash.
import fs from 'node:fs';
import path from 'node:path';
import { ifPossible } from '../files.ts';
import { LOCAL, readLocal, saveLocal } from './local-state.ts';

const FOLDER = 'unsent';

export function saveUnsent(root: string, name: string, json: string): boolean {
  return saveLocal(root, `${FOLDER}/${name}`, json);
}

export function removeUnsent(root: string, name: string): void {
  if (readLocal(root, `${FOLDER}/${name}`)) ifPossible(() => fs.rmSync(path.join(root, LOCAL, FOLDER, name)));
}

export function readUnsent(root: string): Array<{ name: string; json: string }> {
  const folder = path.join(root, LOCAL, FOLDER);
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  return names.sort().map((name) => ({ name, json: String(readLocal(root, `${FOLDER}/${name}`) ?? '') }));
}
