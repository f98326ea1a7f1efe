// Agent Board's later format keeps each question in qa/Q-n/QA.md, and a task names its own under `questions`.
import path from 'node:path';
import { asMap, isMap } from '../../../format/frontmatter/document.ts';
import type { Answer, Choice, PendingRequest, Task } from '../../../model/task.ts';
import { paragraphs, section } from '../../reading/markdown.ts';
import { Fields, readDocument } from '../../reading/records.ts';
import type { SourceFolder } from '../../reading/source-files.ts';
import { notATask, type Warning } from '../../warnings.ts';

type Message = { id: string; request: PendingRequest; answer: Answer | undefined; isWithdrawn: boolean };

function asChoice(value: unknown): Choice | undefined {
  return isMap(value) && value.id ? { id: String(value.id), label: String(value.label ?? value.id) } : undefined;
}

function readMessage(id: string, text: string): Message {
  const { values, markdown } = readDocument(text);
  const fields = new Fields(values);
  const [question, askedAt] = [paragraphs(markdown), fields.time('createdAt')];
  const choices = fields.list('choices', asChoice, 'a list of choices');
  const recommendedChoiceId = fields.text('recommended');
  const replied = fields.take('reply', asMap, 'a reply');
  const reply = new Fields(replied ?? {});
  const choiceId = reply.text('choice') ?? null;
  const choiceLabel = choices.find((choice) => choice.id === choiceId)?.label ?? choiceId;
  const given = { choiceId, choiceLabel, text: reply.text('text') ?? null, at: reply.time('at') };
  return {
    id,
    request: { question, choices, ...(recommendedChoiceId && { recommendedChoiceId }), askedAt },
    answer: replied && { requestId: id, question, askedAt, actor: 'human', ...given },
    isWithdrawn: Boolean(values.withdrawnAt),
  };
}

function asText({ id, request }: Message): string {
  return paragraphs(`${id}: ${request.question}`, request.choices.map(({ label }) => `- ${label}`).join('\n'));
}

/** A task here has one open question. Several become one that is answered in words, so that none is passed over. */
function asOneRequest(first: Message, open: Message[]): PendingRequest {
  if (open.length === 1) return first.request;
  return { question: open.map(asText).join('\n\n'), choices: [], askedAt: first.request.askedAt };
}

export class Questions {
  private readonly messages = new Map<string, Message>();
  private readonly named = new Set<string>();

  constructor(folder: SourceFolder) {
    for (const place of folder.list('qa')) {
      const [id, file] = [path.posix.basename(place), `${place}/QA.md`];
      const message = folder.attempt(file, () => readMessage(id, folder.text(file)));
      if (message) this.messages.set(id.toUpperCase(), message);
      folder.reportOthers(place, ['QA.md']);
    }
  }

  /** The task with the questions that `ids` names. `text` holds those that no key of it can. */
  addTo(task: Task, ids: string[], warnings: Warning[]): { task: Task; text: string } {
    const messages = ids.flatMap((id) => {
      const message = this.messages.get(id.toUpperCase());
      if (message) this.named.add(message.id);
      else warnings.push({ kind: 'reference', text: `Its question ${id} can't be read, so it is a draft.` });
      return message ?? [];
    });
    const isForAgents = task.assignee === 'ai' && task.taskStatus !== 'done' && !task.archivedAt;
    const open = messages.filter((each) => isForAgents && !each.answer && !each.isWithdrawn);
    const [first] = open;
    const others = messages.filter((each) => !each.answer && !open.includes(each));
    return {
      task: {
        ...task,
        isDraft: task.isDraft || (isForAgents && messages.length < ids.length),
        requestAnswers: [...task.requestAnswers, ...messages.flatMap(({ answer }) => answer ?? [])],
        ...(first && { agentStatus: 'pending', pendingRequestId: first.id, pendingRequest: asOneRequest(first, open) }),
      },
      text: section('Questions that got no answer', others.map(asText).join('\n\n')),
    };
  }

  /** For the messages that belong to no task. */
  unusedWarnings(): Warning[] {
    return [...this.messages.values()].filter(({ id }) => !this.named.has(id)).map(({ id }) => notATask(`qa/${id}`));
  }
}
