import v8 from 'node:v8';
import vm from 'node:vm';
import type { Environment } from 'minijinja-js';
import { BoardError, messageOf } from '../../model/errors.ts';
import type { Template } from '../../operations/briefing/prompts.ts';
import { shorten } from '../../text/length.ts';

/** Unlike a task's broken file, this would hit every task. */
export class TemplateError extends BoardError {}

/** Enough for a few lines on every task of the largest board. */
const FUEL = 5_000_000;
/** Fuel counts steps, and one step such as `"x" * 10 ** 9` can be huge. */
const TIMEOUT_MS = 10_000;
const LIMIT_BYTES = 16 * 2 ** 20;
/** The engine is WebAssembly, whose memory lies outside the heap and grows in pages of 64 KiB. */
const MEMORY_PAGES = (160 * 2 ** 20) / 2 ** 16;

// Without an extension, so that no file's name turns on HTML or JSON escaping.
const NAME = 'template';
const FAULT = new RegExp(`^(.*) \\(in ${NAME}:(\\d+)\\)`);

function remedyFor(cause: string): string {
  if (cause.includes('fuel')) return 'Make its loops shorter.';
  if (!cause.includes('undefined')) return 'Correct that line of the template.';
  return 'The variables are project, task, epic, dependencies, dependents, notes, omitted, progress, agent and files. Guard what may be absent with `{% if task %}`, `{% if epic %}` or `{% if files.agents_md is defined %}`.';
}

function tooBig(file: string): BoardError {
  const message = `${file}: The template goes past a limit: 16 MiB of text, 160 MiB of memory, 10 s, or the depth of an expression.`;
  return new TemplateError('file_invalid', message, 'Make it do less.');
}

function templateError({ file, source }: Template, error: unknown): BoardError {
  const [, cause, line] = FAULT.exec(messageOf(error)) ?? [];
  if (!cause) return tooBig(file);
  const quoted = shorten(source.split('\n')[Number(line) - 1]?.trim() ?? '', 120);
  return new TemplateError('file_invalid', `${file}:${line}: ${cause}, in line ${line}: ${quoted}`, remedyFor(cause));
}

/** V8 reads these flags when the engine loads. Optimising it would take longer than rendering any usual template. */
async function newEnvironment(): Promise<Environment> {
  v8.setFlagsFromString(`--wasm-max-mem-pages=${MEMORY_PAGES} --wasm-tiering-budget=${2 ** 30}`);
  return new (await import('minijinja-js')).Environment();
}

/** Finds what is wrong whatever the task. An undefined variable shows only in a rendering. */
export async function checkSyntax(template: Template): Promise<void> {
  const environment = await newEnvironment();
  try {
    environment.addTemplate(NAME, template.source);
  } catch (error) {
    throw templateError(template, error);
  }
}

/** The variables are data: a `{{ … }}` inside one is printed as it is. */
export async function renderTemplate(template: Template, variables: object): Promise<string> {
  const environment = await newEnvironment();
  environment.undefinedBehavior = 'strict';
  environment.fuel = FUEL;
  environment.keepTrailingNewline = true;
  environment.enablePyCompat();
  const render = (): string => environment.renderNamedStr(NAME, template.source, variables);
  let text: string;
  try {
    text = vm.runInNewContext('render()', { render }, { timeout: TIMEOUT_MS });
  } catch (error) {
    throw templateError(template, error);
  }
  if (Buffer.byteLength(text) > LIMIT_BYTES) throw tooBig(template.file);
  return text;
}
