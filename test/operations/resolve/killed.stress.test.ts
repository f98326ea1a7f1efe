import fs from 'node:fs';
import { expect, test } from 'vitest';
import { editTask } from '../../../source/operations/tasks/content.ts';
import { killedAtGitCall } from '../../helpers/killing-git.ts';
import { scratchFolder } from '../../helpers/project.ts';
import { checkoutAt, clones, WAYS } from '../../helpers/repositories.ts';

test('resolve, killed at any step that writes and run again, ends as if it had not been', async () => {
  const [ann, bo] = await clones();
  for (const [clone, name] of [
    [ann, 'Ann'],
    [bo, 'Bo'],
  ]) {
    await clone.add(name);
    await clone.add(`After ${name}`, { dependsOn: [4] });
    await editTask(clone.session, 1, { addLabels: [name] });
    clone.write('tasks/4/assets/shot.png', name);
    clone.save();
  }
  ann.git('push', '-q');
  await editTask(bo.session, 2, { addDependsOn: [4] });
  bo.write('tasks/4/assets/late.txt', 'late');
  WAYS.merge(bo);

  for (let call = 1, wasKilled = true; wasKilled; call++) {
    const copy = checkoutAt(scratchFolder());
    fs.cpSync(bo.top, copy.top, { recursive: true, preserveTimestamps: true });
    const env = killedAtGitCall(call, 'update-index*|checkout-index*|*--unmerged*');
    wasKilled = (await copy.run(['resolve'], { env })).signal === 'SIGKILL';
    if (wasKilled) expect(await copy.resolve()).toMatchObject({ unsettled: [], copies: [], renumbered: [{}, {}] });
    else expect(call).toBeGreaterThan(3);

    expect(await copy.titles()).toMatchObject({ 4: 'Ann', 5: 'After Ann', 6: 'Bo', 7: 'After Bo' });
    expect([2, 5, 7].map((id) => copy.task(id).dependsOn)).toEqual([[6], [4], [6]]);
    const assets = ['4/assets/shot.png', '6/assets/shot.png', '6/assets/late.txt'];
    expect(assets.map((file) => copy.read(`tasks/${file}`))).toEqual(['Ann', 'Bo', 'late']);
    expect(copy.git('diff', '--name-only')).toBe('.agboard/tasks/2/TASK.md');
  }
}, 120_000);
