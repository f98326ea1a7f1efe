import { setTimeout as sleep } from 'node:timers/promises';
import { defineCommand } from '../../cli/command.ts';
import { print } from '../../cli/output.ts';
import { LOG_KINDS, LOG_SOURCES, type LogEntry } from '../../model/team/work.ts';
import { safeJson } from '../../text/escape.ts';
import { paint } from '../display/style.ts';
import { logText } from './progress.ts';

const FOLLOW_MS = 150;

function entryText(entry: LogEntry): string {
  if (entry.kind === 'output') return logText(entry);
  const text = logText(entry).slice(0, -1);
  if (entry.kind === 'tool') return `${paint('cyan', entry.source === 'agent' ? `▸ ${text}` : text)}\n`;
  return `${entry.source === 'agent' ? text : paint('bold', text)}\n`;
}

/** Keeps its place from call to call, since a message must start on a line of its own. */
function transcriber(): (entries: LogEntry[]) => string {
  let isMidLine = false;
  return (entries) =>
    entries
      .map((entry) => {
        const text = `${isMidLine && entry.kind !== 'output' ? '\n' : ''}${entryText(entry)}`;
        isMidLine = text ? !text.endsWith('\n') : isMidLine;
        return text;
      })
      .join('');
}

export const command = defineCommand({
  args: 'ID',
  summary: "Show what a task's agents and checks printed",
  details: 'Logs stay on this machine, for 30 days and up to 4 MiB a task.',
  flags: { follow: { help: 'Go on printing as more comes; with --json, one document a line' } },
  examples: ['agboard logs 1'],
  output: '{entries: [{at, source, kind, text}]}',
  schema: ({ z, text, time }) =>
    z.object({ entries: z.array(z.object({ at: time, source: z.enum(LOG_SOURCES), kind: z.enum(LOG_KINDS), text })) }),
  async run(call) {
    const { openLog } = await import('../../operations/team/logs.ts');
    const read = openLog(await call.root(), call.taskId, undefined, await call.actor());
    const transcribe = transcriber();
    while (call.flags.follow) {
      const entries = read();
      if (entries.length > 0)
        print(call.flags.json ? safeJson({ entries }) : transcribe(entries), call.flags.json ? '\n' : '');
      await sleep(FOLLOW_MS);
    }
    const entries = read();
    return {
      json: { entries },
      text: () => transcribe(entries).trimEnd() || 'Nothing is logged for this task on this machine.',
    };
  },
});
