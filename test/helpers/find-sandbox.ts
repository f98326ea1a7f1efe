// Runs once, before all tests. Those that need a sandbox ask `inject('hasSandbox')`.
import { proveSandbox } from '../../source/processes/sandbox/confine.ts';

export default async function findSandbox(project) {
  const lack = await proveSandbox().catch((error) => error);
  // A sandbox that starts but doesn't hold is a fault of the code, and no reason to leave its tests out.
  if (lack && (lack.code !== 'sandbox_unavailable' || lack.message.includes('got out'))) throw lack;
  project.provide('hasSandbox', !lack);
  return () => {
    if (!lack) return;
    const files = project.vitest.state.getTestModules();
    const skipped = files.flatMap((file) => [...file.children.allTests('skipped')]);
    const names = skipped.map(({ fullName }) => fullName).filter((name) => name.startsWith('in the sandbox'));
    if (names.length > 0) console.warn(`${lack.message} ${lack.reason}\nLeft out:\n  ${names.join('\n  ')}\n`);
  };
}
