import type { PermissionRequest } from '../../model/team/work.ts';
import { safeLine } from '../../text/escape.ts';

/** Line ends are marked, or a second command could pass for an argument of the first. */
export const requestLine = ({ tool, text }: PermissionRequest): string =>
  safeLine(`${tool}: ${text.replaceAll('\n', ' ↵ ')}`);
