import { readValue } from '../../cli/call.ts';
import { defineCommand, type Entry, loadAll, type NamedCommand } from '../../cli/command.ts';
import type { Flag } from '../../cli/flags.ts';
import { allFlags, argumentNames, findCommand } from '../../cli/parse.ts';
import type { Board } from '../../model/board.ts';
import { PREFERENCE_KEYS, PREFERENCES } from '../../model/preferences.ts';
import type { TaskView } from '../../model/views.ts';
import { locateBoard } from '../../operations/boards/locate.ts';
import { filterTasks, readBoard } from '../../operations/reading/lists.ts';
import { safeLine } from '../../text/escape.ts';

// Each script only hands the typed words to agboard, so it never goes out of date.
const BASH = `_agboard() {
  local word candidate current=agboard lead= words=()
  # Bash breaks words at = and :, and replaces only what follows the last break.
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD}"; do
    if [[ $word == [=:] ]]; then current+=$word; lead=$current
    elif [[ $lead && $current == "$lead" ]]; then current+=$word
    else words+=("$current"); current=$word; lead=
    fi
  done
  COMPREPLY=()
  while IFS=$'\\t' read -r candidate _; do
    [ -n "$candidate" ] && COMPREPLY+=("$(printf %q "\${candidate#"$lead"}")")
  done < <(agboard completion bash -- "\${words[@]:1}" "$current" 2>/dev/null)
}
complete -o default -F _agboard agboard`;

const ZSH = `#compdef agboard
_agboard() {
  local line
  local -a candidates
  for line in \${(f)"$(agboard completion zsh -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"}; do
    candidates+=("\${\${line%%$'\\t'*}//:/\\\\:}:\${line#*$'\\t'}")
  done
  if (( $#candidates )); then _describe -V agboard candidates; else compset -P 1 '--*='; _files; fi
}
if [[ $funcstack[1] == _agboard ]]; then _agboard "$@"; else compdef _agboard agboard; fi`;

const FISH = `function __agboard_complete
    set -l current (commandline -ct)
    set -l candidates (agboard completion fish -- (commandline -opc)[2..] "$current" 2>/dev/null | string match -rv '^$')
    if set -q candidates[1]
        printf '%s\\n' $candidates
    else
        set -l parts (string match -r -- '^(--[^=]+=|)(.*)' "$current")
        printf '%s\\n' "$parts[2]"(__fish_complete_path "$parts[3]")
    end
end
complete -c agboard -f -k -a '(__agboard_complete)'`;

const SCRIPTS = new Map(Object.entries({ bash: BASH, zsh: ZSH, fish: FISH }));

type Candidate = { value: string; help: string };

/** The command, the arguments typed so far, and the board that the line names. */
type Context = { command?: NamedCommand; args: string[]; root: () => Promise<string> };

const plain = (values: readonly string[]): Candidate[] => values.map((value) => ({ value, help: '' }));

async function commandWords(commands: Entry[], typed: string[], current: string): Promise<Candidate[]> {
  const prefix = typed.map((word) => `${word} `).join('');
  const summaries = new Map<string, string[]>();
  for (const { name, summary } of await loadAll(commands.filter(({ name }) => name.startsWith(prefix + current)))) {
    const [word = '', member] = name.slice(prefix.length).split(' ');
    summaries.set(word, [...(summaries.get(word) ?? []), member ?? summary]);
  }
  return [...summaries].map(([value, help]) => ({ value, help: help.join(', ') }));
}

/** `kind` is what help calls the value, such as ID or `todo|doing|done`. */
async function valuesOf(kind: string, { command, args, root }: Context): Promise<Candidate[]> {
  const board = async (): Promise<Board> => readBoard(await root());
  const task = async (): Promise<TaskView> =>
    (await import('../../operations/reading/show.ts')).showTask(await root(), Number(args[0]?.replace('#', '')));
  if (kind.includes('|')) return plain(kind.split('|'));
  if (kind === 'ID') {
    return filterTasks(await board(), { archived: command?.name === 'restore' }).map(({ id, title }) => ({
      value: String(id),
      help: title,
    }));
  }
  if (kind === 'EPIC') return [...(await board()).epics.values()].map(({ id, name }) => ({ value: id, help: name }));
  if (kind === 'LABEL') return plain([...new Set([...(await board()).tasks.values()].flatMap((task) => task.labels))]);
  if (kind === 'CONDITION') return (await task()).acceptance.map(({ id, text }) => ({ value: id, help: text }));
  if (kind === 'CHOICE')
    return ((await task()).pendingRequest?.choices ?? []).map(({ id, label }) => ({ value: id, help: label }));
  if (kind === 'KEY') return PREFERENCE_KEYS.map((key) => ({ value: key, help: PREFERENCES[key].help }));
  return [];
}

async function allCandidates(commands: Entry[], before: string[], current: string): Promise<Candidate[]> {
  const { command: entry, words, rest } = findCommand(commands, before);
  const command = await entry?.load();
  const flags = allFlags(command);
  const flagValue = (name: string): string | undefined =>
    before.includes(name) ? before[before.indexOf(name) + 1] : undefined;
  const root = (): Promise<string> =>
    locateBoard(process.cwd(), { board: flagValue('--board'), project: flagValue('--project') });
  const flagOf = (word = ''): Flag | undefined => (word.startsWith('--') ? flags.get(word.slice(2)) : undefined);

  const open = flagOf(before.at(-1));
  if (open?.value) return valuesOf(open.choices?.join('|') ?? open.value, { args: [], root });
  if (current.startsWith('-')) return [...flags].map(([name, { help }]) => ({ value: `--${name}`, help }));
  const members = await commandWords(commands, words, current);
  if (!command || members.length > 0) return members;

  const args = rest.filter((word, index) => !flagOf(word) && !flagOf(rest[index - 1])?.value);
  const names = argumentNames(command.args ?? '');
  const name = names[args.length] ?? names.find((each) => each.includes('…')) ?? '';
  return valuesOf(name.replace(/[[\]…]/g, ''), { command, args, root });
}

const INLINE_VALUE = /^(--[\w-]+)=(.*)$/s;

/** For the last of the words, which may be empty. Outside a board there are simply no IDs. */
async function candidatesFor(commands: Entry[], typed: string[]): Promise<Candidate[]> {
  const last = typed.at(-1) ?? '';
  const lead = INLINE_VALUE.test(last) ? last.slice(0, last.indexOf('=') + 1) : '';
  const words = typed.flatMap((word) => INLINE_VALUE.exec(word)?.slice(1) ?? word);
  const candidates = await allCandidates(commands, words.slice(0, -1), words.at(-1) ?? '').catch(() => []);
  return candidates
    .map(({ value, help }) => ({ value: lead + value, help }))
    .filter(({ value }) => value.startsWith(last));
}

export const command = defineCommand({
  args: 'bash|zsh|fish [WORD…]',
  summary: 'Print the script for tab completion',
  details:
    'It completes commands, flags, tasks, epics, labels, conditions and choices. Put the example for your shell in its start-up file. The script passes the words typed so far, and gets the candidates for the last.',
  examples: [
    'source <(agboard completion bash)',
    'source <(agboard completion zsh)   # after compinit',
    'agboard completion fish | source',
  ],
  output: '{script}, or {candidates} for words',
  schema: ({ z, text }) =>
    z.union([z.object({ script: text }), z.object({ candidates: z.array(z.object({ value: text, help: text })) })]),
  async run(call, commands) {
    const script = readValue(call.arg(0), (shell) => SCRIPTS.get(shell), 'shell', 'bash, zsh or fish');
    if (call.args.length === 1) return { json: { script }, text: () => script };
    const candidates = await candidatesFor(commands, call.args.slice(1));
    return {
      json: { candidates },
      text: () => candidates.map(({ value, help }) => `${safeLine(value)}\t${safeLine(help)}`).join('\n'),
    };
  },
});
