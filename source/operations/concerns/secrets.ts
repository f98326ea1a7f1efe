// Keys, tokens and environment files. Only forms that give themselves away count: guessing from entropy cries wolf.
import type { Concern } from '../../model/work/concerns.ts';
import { concern, type FileChange, lineAt } from './change.ts';

const SECRETS: Record<string, RegExp> = {
  'a private key':
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY( BLOCK)?-----(\s|\\[rn]){1,40}([\w-]{1,20}: .{1,80}\s{1,40}){0,3}[A-Za-z0-9+/]{3,200}|PuTTY-User-Key-File-\d: ssh|AGE-SECRET-KEY-1[A-Z0-9]{58}/g,
  'a GitHub token': /\b(gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{60,})/g,
  'a GitLab token': /\bglpat-[\w-]{20,}/g,
  'an AWS key': /\b(AKIA|ASIA)[A-Z0-9]{16}\b|\b(aws_secret_access_key|AWS_SECRET_ACCESS_KEY)\W{1,6}[A-Za-z0-9/+]{40}/g,
  'a Google key': /\b(AIza[\w-]{35}|GOCSPX-[\w-]{28})/g,
  "a model provider's key":
    /\b(sk-(ant|proj|svcacct|admin|or)-[\w-]{32,}|sk-[A-Za-z0-9]{32,}|(hf|gsk)_[A-Za-z0-9]{34,})/g,
  'a Slack token': /\bxox[abeprs]-\d[\w-]{16,}|hooks\.slack\.com\/services\/T\w{8,}\/B\w{8,}\/\w{20,}/g,
  'a Stripe key': /\b[sr]k_live_[A-Za-z0-9]{20,}/g,
  'a SendGrid key': /\bSG\.[\w-]{22}\.[\w-]{43}/g,
  "a package registry's token": /\b(npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{50,})|_authToken=[\w-]{30,}/g,
};

const PLACEHOLDER = /EXAMPLE|example|[xX]{8}|0{12}|your|YOUR/;
const ENVIRONMENT_FILE = /(^|\/)(\.env(\.[\w.-]+)?|[\w.-]+\.env)$/;
const EXAMPLE_FILE = /\b(example|sample|template|tmpl|tpl|dist|defaults?|schema|[cm]?[jt]s|md)\b[^/]*$/i;
const KEY_FILE = /(^|\/)id_(rsa|dsa|ecdsa|ed25519)$|\.(p12|pfx)$/;

export function withoutSecrets(text: string): string {
  return Object.values(SECRETS).reduce((rest, pattern) => rest.replace(pattern, '…'), text);
}

export function secretConcerns(changes: FileChange[]): Concern[] {
  const secretsIn = (text = ''): Array<{ what: string; secret: string; index: number }> =>
    Object.entries(SECRETS).flatMap(([what, pattern]) =>
      [...text.matchAll(pattern)].map(({ 0: secret, index }) => ({ what, secret, index })),
    );
  const known = new Set(changes.flatMap(({ before }) => secretsIn(before?.text)).map(({ secret }) => secret));
  return changes.flatMap(({ path, before, after }) => {
    if (!after) return [];
    const isSecretFile = (name: string): boolean => ENVIRONMENT_FILE.test(name) && !EXAMPLE_FILE.test(name);
    if (isSecretFile(path) && !isSecretFile(before?.path ?? ''))
      return concern('secret', path, 'Adds an environment file.');
    const found = secretsIn(after.text).find(({ secret }) => !known.has(secret) && !PLACEHOLDER.test(secret));
    if (found) return concern('secret', path, `Adds ${found.what}.`, lineAt(after.text, found.index));
    return !before && KEY_FILE.test(path) ? concern('secret', path, 'Adds a private key.') : [];
  });
}
