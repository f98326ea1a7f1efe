import { type CurrentText, marksOfText, type TextMarks } from '../../model/summary.ts';

/** What to tell a conversation that last heard the wording with the marks `told`. Empty if it is up to date. */
export function editsSince(told: TextMarks | undefined, current: CurrentText): string {
  const marks = marksOfText(current);
  const plan = current.plan
    ? `The plan that your task belongs to has been edited. This replaces what you read before:\n\n${current.plan}`
    : 'Your task no longer has a plan. Disregard the one that you read before.';
  return [
    marks.task !== told?.task &&
      `Your task has been edited. This replaces what you read before, so check your work against it:\n\n${current.task}`,
    marks.plan !== (told?.plan ?? 0) && plan,
  ]
    .filter(Boolean)
    .join('\n\n');
}
