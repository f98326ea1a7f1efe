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

export const SCRIPTS = new Map(Object.entries({ bash: BASH, zsh: ZSH, fish: FISH }));
