// What `archive`, `restore` and `rm` say of the tasks that they made drafts, or released.
import type { Reply } from '../../cli/command.ts';
import type { SchemaKit } from '../../cli/schema-kit.ts';
import type { TaskChange } from '../../operations/change.ts';
import { safeLine } from '../../text/escape.ts';
import { changeLine } from '../display/status.ts';

export const optionalIds = ({ z, taskId }: SchemaKit) => z.optional(z.array(taskId));

const turned = (changes: TaskChange[], isDraft: boolean): TaskChange[] =>
  changes.filter(({ before, after }) => before?.isDraft !== isDraft && after.isDraft === isDraft);

const idsIfAny = (changes: TaskChange[]): number[] | undefined =>
  changes.length > 0 ? changes.map(({ task }) => task.id) : undefined;

const listed = (heading: string, changes: TaskChange[]): string[] =>
  changes.length > 0 ? [heading, ...changes.map(({ task }) => `  #${task.id} ${safeLine(task.title)}`)] : [];

export function withDrafts(changes: TaskChange[], json: object, firstLines: () => string): Reply {
  const [drafted, released] = [turned(changes, true), turned(changes, false)];
  const command = `agboard edit ${idsIfAny(drafted)?.join(',')} --no-draft`;
  return {
    json: { ...json, drafted: idsIfAny(drafted), released: idsIfAny(released) },
    text: () =>
      [
        firstLines(),
        ...listed(`Made drafts, since an unfinished dependency is gone. \`${command}\` releases them:`, drafted),
        ...listed('No longer drafts:', released),
      ].join('\n'),
  };
}

/** `tasks` has only those that the command line named. */
export function namedTasksReply(changes: TaskChange[], ids: number[]): Reply {
  const named = changes.slice(0, new Set(ids).size);
  return withDrafts(changes, { tasks: named.map(({ task }) => task) }, () => named.map(changeLine).join('\n'));
}
