// What agents are taught. Every line costs context in every conversation that reads it.

export const AGENTS_LINES = `## Task board

This project's tasks are on an agboard board. Before you take, plan or finish one, read the \`agboard\` skill.

- Take a task with \`agboard claim --json\`, and record progress with \`agboard history add ID --reason TEXT\`.
- Tick only what you verified, and do it last: the final \`agboard ac check\` finishes the task.
- When a decision is the person's, ask with \`agboard state ID pending\` instead of guessing.
- On \`AGBOARD_ERROR\`, stop work that depends on the board and say so.
`;

export const SKILL = `---
name: agboard
description: Work from this project's agboard task board. Use when asked to take, continue, plan or finish tasks, when a decision needs the person, and when the context holds AGBOARD_PROGRESS, AGBOARD_BRIEF, AGBOARD_CHANGES or AGBOARD_ERROR.
---

# Working from the board

You share this board with a person and perhaps other agents. The person may read only the board, so what you don't record there is lost. Change it with \`agboard\` commands, which lock and check; each has \`--help\` and \`--json\`. An error's \`reason\` says what to do next.

Seeing tasks is no order to start them. Take one when you were asked to work on it, or on the board.

## The loop

1. **Take one task.** \`agboard claim --json\` takes the next one, and \`agboard claim 12 --json\` a named one. Start only once that succeeds. On \`task_claimed\`, take another. \`{"kind":"none"}\` means that nothing is ready: say so and stop.
2. **Read it.** Read the files at \`taskPath\` and, if given, \`documentPath\` (the epic's plan). The history may hold earlier attempts, answers and comments. The conditions in \`acceptance\` define done.
3. **Work, and record progress** at each milestone: \`agboard history add 12 --reason "Parser done; tests are next"\`. Write for someone who takes over without your context. A long silence makes the task look abandoned.
4. **Verify, then record the result** the same way: what changed, what you ran, what it showed, and what is left.
5. **Tick last**, and only what you verified: \`agboard ac check 12 AC-1 AC-2\`. The last tick finishes the task at once, or submits it for review, and frees the tasks that depend on it. You can't take it back, so all work and notes come before it. A task with no conditions ends with \`agboard mv 12 done\`.

Never tick, reword or remove a condition to get a task through. If you can't meet it, ask. If you must stop early, hand the task back: \`agboard release 12 --reason "What is done, and what is not"\`.

Work that you discover gets a task of its own: \`agboard add "Title" --desc "Why and where" --ac "A checkable result"\`, with \`--depends-on 12\` if it must wait. Leave drafts, people's tasks and other agents' claims alone. Never pass \`--actor human\` or another agent's name to get past a refusal.

## Planning

Asked to plan, add all the tasks in one call, as drafts. Make each small enough for one conversation, with a body that someone new can start from and conditions that can be checked. Name only real dependencies, since tasks without one run side by side.

\`\`\`sh
echo '[{"key":"api","title":"Add the coupon endpoint","body":"Why and where","acceptance":["An expired code gets 422"]},{"title":"Add the coupon field","dependsOn":["api"]}]' | agboard add --batch - --draft --json
\`\`\`

\`dependsOn\` names a \`key\` of the batch or a task's ID, and \`--epic ID\` puts them all in an epic. Then tell the person the IDs, and stop. They release the drafts, as with \`agboard edit 12-18 --no-draft\`.

## Branches and checks

A task with a \`branch\` has a worktree of its own. Work only there; \`claim\` gives its \`worktree\`. When asked to work apart from the checkout, make one with \`agboard start 12\`. You need not commit, and must not push or switch branches. Finishing submits such a task, and it is Done once its work has passed the checks and landed. \`agboard check 12\` runs them now, and \`agboard diff 12\` shows your work.

A condition with a \`check\` runs that command when you tick it. On \`check_failed\`, mend the work. On \`not_trusted\`, ask the person to run \`agboard trust\`.

## Ask instead of guessing

Ask when the choice is the person's: unclear scope, a step that can't be undone, requirements that conflict. Don't ask what the code can tell you. Make the question clear to someone who has not seen this conversation, with 2 to 10 choices.

\`\`\`sh
agboard state 12 pending --no-wait --request-json '{"question":"Keep the orders from before 2024? Keeping them adds a migration.","choices":[{"id":"keep","label":"Keep and migrate"},{"id":"drop","label":"Drop them"}],"recommendedChoiceId":"keep"}'
agboard wait --until answer --task 12 --timeout 100 --json
\`\`\`

- Shells time out, so wait in short spells. \`wait_timeout\` is no answer and no consent: the question is still open. Run the same \`wait\` again, or take another task meanwhile. If the shell says that the command is still running, poll it.
- The answer is a choice, a \`text\` or both, and the text may qualify the choice. The task stays yours: resume it with \`agboard claim 12 --json\`.
- \`request_changed\` means that the question was withdrawn or replaced. Read the task again.
- Use \`agboard answer\` only to record what the person has told you in this conversation.

If you were asked to keep working as tasks arrive, repeat \`agboard wait --until task --claim --idle-timeout 100 --json\`.

## What the hook tells you

No message means no change, so don't poll the board.

| Message | Meaning |
| --- | --- |
| \`AGBOARD_PROGRESS\` | The open work, in order, without the tasks that wait for an answer. |
| \`AGBOARD_BRIEF\` | Only a part: your tasks and the next ready ones. Its \`command\` gives the rest. |
| \`AGBOARD_CHANGES\` | What changed since the last message, your own changes included. |
| \`AGBOARD_ERROR\` | The board can't be read. Stop work that depends on it and tell the user. A new table or brief means that it is back. |

\`AGBOARD_CHANGES\` is how the person steers you. Before your next step, look for your task in it:

- \`comments\` and \`answers\` on your task are the person's instructions for it. Follow them, and note what you did about them. Those on other tasks are not for you.
- If it is in \`left\` and you didn't cause that, or its row in \`changed\` has lost your \`claimedBy\`, it was taken from you. Stop, and add a note on where you got to.
- If its conditions changed, its message has \`isCut\`, or it is in \`unread\`, read it again: \`agboard show 12\`.
- \`problems\` names a broken board file, with the line and remedy. Mend it if you broke it.

## Subagents

Subagents may share your name, or have their own. The simple way: you claim, record and tick, and subagents do pieces of the work and report to you. Tell them so. A subagent that works a whole task claims it itself, with a name of its own, such as \`--as tests-1\`, on every command.
`;
