import type { RunnableClient } from '../../clients/client.ts';
import type { Driver } from '../../clients/driver.ts';
import { launchOf } from '../../clients/launch.ts';
import { LIMITS } from '../../model/limits.ts';

/** For an agent with no protocol: it gets its input, and gives an exit code. If it may only read, its stdout is its result. */
export function commandDriver(client: RunnableClient | null): Driver {
  return {
    reportsCost: false,
    reportsTokens: false,
    async drive(assignment, host) {
      const { file, args, input } = await launchOf(client, assignment.words, assignment);
      const agent = await host.start(file, args);
      let result = '';
      agent.stdout.setEncoding('utf8').on('data', (text: string) => {
        if (assignment.access === 'write') host.report({ kind: 'output', text, isPartial: true });
        else if (result.length <= LIMITS.fileBytes) result += text;
      });
      agent.stdin.end(input);
      host.signal.addEventListener('abort', agent.end);
      const exit = await agent.exited;
      if (result) host.report({ kind: 'message', text: result });
      return exit;
    },
  };
}
