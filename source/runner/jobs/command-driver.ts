import type { RunnableClient } from '../../clients/client.ts';
import type { Driver } from '../../clients/driver.ts';
import { launchOf } from '../../clients/launch.ts';

/** For an agent with no protocol: it gets its input, and its exit code is all that is known. */
export function commandDriver(client: RunnableClient | null): Driver {
  return {
    reportsCost: false,
    reportsTokens: false,
    async drive(assignment, host) {
      const { file, args, input } = await launchOf(client, assignment.words, assignment);
      const agent = await host.start(file, args);
      agent.stdout
        .setEncoding('utf8')
        .on('data', (text: string) => host.report({ kind: 'output', text, isPartial: true }));
      agent.stdin.end(input);
      host.signal.addEventListener('abort', agent.end);
      return agent.exited;
    },
  };
}
