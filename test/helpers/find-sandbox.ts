// Runs once, before all tests. Those that need a sandbox ask `inject('hasSandbox')`.
import { proveSandbox } from '../../source/processes/sandbox/confine.ts';

export default async function findSandbox(project) {
  const lack = await proveSandbox().catch((error) => error);
  if (lack && lack.code !== 'sandbox_unavailable') throw lack;
  project.provide('hasSandbox', !lack);
  return () => {
    if (!lack) return;
    const files = project.vitest.state.getTestModules();
    const skipped = files.flatMap((file) => [...file.children.allTests('skipped')]);
    const names = skipped.map(({ fullName }) => fullName).filter((name) => name.startsWith('in the sandbox'));
    if (names.length > 0) console.warn(`${lack.message} ${lack.reason}\nLeft out:\n  ${names.join('\n  ')}\n`);
  };
}
