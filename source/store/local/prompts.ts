// The board's own prompt template, and the prompt that each conversation was given.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { faultOf } from '../../format/frontmatter/fault.ts';
import { describeProblem } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import { decodeText, readBoardFile } from '../files.ts';
import { LOCAL, readLocal, saveLocal } from './local-state.ts';

export type Template = { file: string; source: string };

const TEMPLATE_FILE = 'prompt.md';
const RENDERINGS = 'prompts';
const KEPT_MS = 90 * 24 * 60 * 60 * 1000;

export function readBoardTemplate(root: string): Template | undefined {
  const file = path.join(root, TEMPLATE_FILE);
  try {
    const bytes = readBoardFile(root, TEMPLATE_FILE);
    return bytes && { file, source: decodeText(bytes).replace(/^\ufeff|\r(?=\n)|\r?\n$/g, '') };
  } catch (error) {
    const reason = 'Mend it, or delete it to use the built-in template.';
    throw new BoardError('file_invalid', describeProblem({ file, ...faultOf(error) }), reason);
  }
}

/** Hashed, because a conversation's ID can be any text. */
function renderingName(conversation: string): string {
  return `${RENDERINGS}/${createHash('sha256').update(conversation).digest('hex')}`;
}

export function recallRendering(root: string, conversation: string): string | undefined {
  const name = renderingName(conversation);
  const bytes = readLocal(root, name);
  // Old prompts are cleared by their modification time, so each use renews it.
  if (bytes) fs.utimes(path.join(root, LOCAL, name), new Date(), new Date(), () => {});
  return bytes?.toString();
}

/** Says whether it was saved. Needs the lock. */
export function saveRendering(root: string, conversation: string, prompt: string): boolean {
  if (!saveLocal(root, renderingName(conversation), prompt)) return false;
  const folder = path.join(root, LOCAL, RENDERINGS);
  for (const file of fs.readdirSync(folder).map((name) => path.join(folder, name))) {
    if (Date.now() - fs.lstatSync(file).mtimeMs > KEPT_MS) fs.rmSync(file, { force: true, recursive: true });
  }
  return true;
}
