// What a thread of Codex may reach and trust. A thread's settings replace the user's, so these are read and added to.
import os from 'node:os';
import path from 'node:path';
import * as z from 'zod/mini';
import { type AgentSandbox, gitSettings } from '../../operations/sandbox/agent.ts';
import { findProgram } from '../../processes/find-program.ts';
import { realPath } from '../../processes/sandbox/policy.ts';
import type { Assignment } from '../driver.ts';
import { listOf, maybe, text } from '../driving/loose.ts';
import { allBut, isInside } from '../files.ts';
import { readWords } from './words.ts';

const flag = z.catch(z.boolean(), false);

export const userConfig = z.object({
  approval_policy: z.optional(z.unknown()),
  sandbox_mode: text,
  default_permissions: text,
  developer_instructions: text,
  sandbox_workspace_write: maybe(
    z.object({ writable_roots: listOf(z.string()), network_access: flag, exclude_slash_tmp: flag }),
  ),
  shell_environment_policy: maybe(z.object({ exclude: listOf(z.string()) })),
  mcp_servers: maybe(z.record(z.string(), z.unknown())),
  projects: maybe(z.record(z.string(), z.object({ trust_level: text }))),
});

type UserConfig = z.infer<typeof userConfig>;
type ThreadPart = { sandbox?: string; approvalPolicy?: unknown; config: object };

/** Codex marks a project as trusted, for good, when a thread that may write starts in one that has no mark. */
export function trustOf(user: UserConfig, { folder, worktree, checkout }: Assignment): ThreadPart | undefined {
  if ([folder, worktree, checkout].some((each) => user.projects?.[each]?.trust_level)) return undefined;
  return {
    // The mark alone would make Codex ask before every command.
    approvalPolicy: user.approval_policy ?? 'on-request',
    config: { projects: { [folder]: { trust_level: 'untrusted' } } },
  };
}

/** What its commands read of Codex itself. */
function ownFiles(): string[] {
  const folder = realPath(process.env.CODEX_HOME || path.join(os.homedir(), '.codex')) ?? '/';
  const program = realPath(findProgram('codex', '/') ?? '');
  // From npm, the command is a script, and the program that starts each sandbox is in a package beside it.
  const installed = program?.replace(/(?<=\/node_modules\/@openai)\/.*/, '');
  return [
    ...['tmp', 'shell_snapshots', 'skills', 'packages'].map((name) => path.join(folder, name)),
    ...(installed ? [installed] : []),
  ];
}

function denialsOf({ places }: AgentSandbox, roots: string[]): string[][] {
  // Git warns of settings in a denied folder, even if there are none.
  const kept = [...places.read, ...places.write, ...roots, ...ownFiles(), ...gitSettings()];
  return places.hide.flatMap((folder) => allBut(folder, kept).map((place) => [place, 'deny']));
}

const withoutSecrets = (sandbox: AgentSandbox, user: UserConfig): object => ({
  'shell_environment_policy.exclude': [...(user.shell_environment_policy?.exclude ?? []), ...sandbox.hiddenVariables],
});

/** Its commands write nothing, and read no more than a worker's. No sandbox holds MCP servers, so they are turned off. */
export function readOnlyOf(user: UserConfig, { sandbox }: Assignment): ThreadPart {
  const servers = Object.keys(user.mcp_servers ?? {}).map((name) => [name, { enabled: false }]);
  const config = { mcp_servers: Object.fromEntries(servers) };
  if (!sandbox) return { approvalPolicy: 'never', sandbox: 'read-only', config };
  const profile = { filesystem: { ':root': 'read', ...Object.fromEntries(denialsOf(sandbox, [])) } };
  return {
    approvalPolicy: 'never',
    config: {
      ...config,
      ...withoutSecrets(sandbox, user),
      default_permissions: 'agboard',
      'permissions.agboard': profile,
    },
  };
}

function profileOf(sandbox: AgentSandbox, user: UserConfig, roots: string[], canProxy: boolean): object {
  const { network_access: hasNetwork, exclude_slash_tmp } = user.sandbox_workspace_write ?? {};
  const filesystem = Object.fromEntries([
    ...denialsOf(sandbox, roots),
    ...[...sandbox.places.write, ...roots].map((place) => [place, 'write']),
  ]);
  return {
    default_permissions: 'agboard',
    // Without the network, Codex refuses even a loopback server. Behind its proxy, a command has one and nothing more.
    ...(!hasNetwork && canProxy && { 'features.network_proxy': true }),
    'permissions.agboard': {
      // A profile of the user's own keeps its denials.
      ...(/^[^:]/.test(user.default_permissions) && { extends: user.default_permissions }),
      filesystem: {
        ':root': 'read',
        ':tmpdir': 'write',
        ...(!exclude_slash_tmp && { ':slash_tmp': 'write' }),
        ...filesystem,
      },
      network: { enabled: hasNetwork || canProxy, allow_local_binding: process.platform === 'darwin' },
    },
    ...withoutSecrets(sandbox, user),
    ...Object.fromEntries(
      Object.entries(sandbox.variables).map(([name, value]) => [`shell_environment_policy.set.${name}`, value]),
    ),
  };
}

/** `canProxy` says that this version of Codex has a network proxy. */
export function sandboxOf(user: UserConfig, assignment: Assignment, canProxy: boolean): ThreadPart {
  const { worktree, writableFolders, words, sandbox } = assignment;
  // A worktree's `.git` is a file. A root below it, as setup's line for a synced board gives there, crashes the sandbox.
  const roots = (user.sandbox_workspace_write?.writable_roots ?? []).filter(
    (root) => !isInside(path.join(worktree, '.git'), root),
  );
  const chosen = readWords(words).sandbox ?? (user.sandbox_mode === 'danger-full-access' && user.sandbox_mode);
  if (sandbox && !chosen) return { config: profileOf(sandbox, user, roots, canProxy) };
  return {
    sandbox: chosen || 'workspace-write',
    config: { 'sandbox_workspace_write.writable_roots': [...roots, worktree, ...writableFolders] },
  };
}
