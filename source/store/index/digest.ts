import { MarkdownFile } from '../../format/frontmatter/document.ts';
import { faultOf, lineAt } from '../../format/frontmatter/fault.ts';
import { readEpic, readSettings, readTask } from '../../format/read.ts';
import { summarize, textMark } from '../../model/summary.ts';
import { decodeText } from '../files.ts';
import type { Digest } from './rows.ts';

/** Searches the text first, since `lineOf` is slow and this runs for nearly every task. */
function lineOfKey(text: string, file: MarkdownFile, key: string): number {
  if (file.values[key] === undefined) return 1;
  const offset = file.parts.yaml.indexOf(`\n${key}:`);
  return offset === -1 ? file.lineOf([key]) : lineAt(text, file.parts.open.length + offset + 1);
}

function readContent(name: string, text: string, file: MarkdownFile): Digest {
  const [folder, id = ''] = name.split('/');
  if (folder === 'tasks') {
    const task = summarize(readTask(Number(id), file).task);
    return { task, lines: [lineOfKey(text, file, 'epicId'), lineOfKey(text, file, 'dependsOn')] };
  }
  if (folder !== 'epics') return { settings: readSettings(file) };
  const { body, ...epic } = readEpic(id, file).epic;
  return { epic: { ...epic, planMark: textMark(body) } };
}

export function digestFile(name: string, bytes: Buffer): Digest {
  try {
    const text = decodeText(bytes);
    const file = new MarkdownFile(text);
    const digest = readContent(name, text, file);
    return file.faults.length > 0 ? { ...digest, faults: file.faults } : digest;
  } catch (error) {
    return { faults: [faultOf(error)] };
  }
}
