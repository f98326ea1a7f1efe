// Which of the person's variables a confined command must not get.

const SECRET_NAME =
  /TOKEN(?!IZER)|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|COOKIE|WEBHOOK|CONNECTION_?STRING|KEYS?(_|$)|AUTH(?!OR(_|$))|(^|_)(PASS|PAT|DSN|JWT|SESSION|CREDS)(_|$)|._PWD$/i;

/** A password in an address, a private key, or the prefix of a well-known kind of token. */
const SECRET_VALUE =
  /:\/\/[^/\s]*@|PRIVATE KEY-----|\b(Bearer |(gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_live_|xox[a-z]-|npm_|hf_|AKIA|AIza|eyJ)[\w-]{16})/;

/** Agents that sign or act for the person, and git settings, whose numbered parts work only together. */
const OUTSIDE =
  /^(SSH_|GPG_|GNUPGHOME$|DBUS_|DOCKER_HOST$|(WAYLAND_)?DISPLAY$|TMUX|VSCODE_|GIT_CONFIG|WSL_INTEROP$)|ASKPASS/;

/** A folder that a tool writes to. Without the variable, it uses one in the command's home or worktree. */
const WRITTEN_FOLDER = /^XDG_\w+_(HOME|DIR)$|CACHE|(TARGET|STORE)_DIR$|^(TMP|TEMP)$/i;

const REGISTRY =
  /^(npm_config_|yarn_npm_|corepack_|pip_|uv_(\w+_)?index|poetry_http_|cargo_registries_|bundle_|goproxy$|(https?|all)_proxy$)/i;

/** With `registrySettings`, the variables of package managers stay, and so do those that the settings name. */
export function withheldVariables(registrySettings: string | undefined): Record<string, undefined> {
  const named = [...(registrySettings ?? '').matchAll(/\$\{?(?:env\.)?(\w+)/g)].map(([, name]) => name);
  const isWithheld = ([name, value = '']: [string, string | undefined]): boolean => {
    if (OUTSIDE.test(name) || (WRITTEN_FOLDER.test(name) && value.startsWith('/'))) return true;
    if (registrySettings !== undefined && (REGISTRY.test(name) || named.includes(name))) return false;
    return SECRET_NAME.test(name) || SECRET_VALUE.test(value);
  };
  return Object.fromEntries(
    Object.entries(process.env)
      .filter(isWithheld)
      .map(([name]) => [name, undefined]),
  );
}
