import path from 'node:path';
import { expect, test } from 'vitest';
import { emptyProject, writeFile } from '../helpers/project.ts';

const DEFAULTS = { mouse: true, bell: true, notifications: true, guideSeen: false };
const preferencesFile = (project) => path.join(project.env.AGBOARD_HOME, 'preferences.json');

test('preferences are listed, set, read and reset without a board', async () => {
  const project = emptyProject();
  expect(await project.json('config')).toEqual({ preferences: DEFAULTS });
  expect(await project.text('config', 'set', 'mouse', 'OFF')).toMatch(/^mouse +false/);
  await project.json('config', 'set', 'guide-seen', 'yes');
  expect(await project.text('config', 'get', 'mouse')).toBe('false');
  expect(await project.json('config', 'reset', 'mouse')).toEqual({ preferences: { ...DEFAULTS, guideSeen: true } });
  expect(await project.json('config', 'get', 'guideSeen')).toEqual({ key: 'guideSeen', value: true });
  expect(await project.json('config', 'reset')).toEqual({ preferences: DEFAULTS });
});

test.each([
  [['get', 'colour'], 'invalid_argument', 'mouse, bell'],
  [['set', 'bell', 'loud'], 'invalid_value', 'true or false'],
  [['mouse'], 'invalid_argument', 'list, get, set or reset'],
])('config %j says what is expected', async (args, code, reason) => {
  const error = await emptyProject().error('config', ...args);
  expect(error).toMatchObject({ code, exitCode: 2, reason: expect.stringContaining(reason) });
});

test.each([
  ['{"mouse": "off", "bell": 3, "other": 1}', { mouse: false }],
  ['\ufeff{"mouse": false}\r\n', { mouse: false }],
  ['{"mouse": fal', {}],
])('the file %j gives what can be read of it', async (text, changed) => {
  const project = emptyProject();
  writeFile(preferencesFile(project), text);
  expect(await project.json('config', 'list')).toEqual({ preferences: { ...DEFAULTS, ...changed } });
});

test('a home that cannot be used gives the defaults, and refuses a change', async () => {
  const project = emptyProject();
  writeFile(project.env.AGBOARD_HOME, 'a file');
  expect(await project.json('config')).toEqual({ preferences: DEFAULTS });
  expect(await project.error('config', 'set', 'bell', 'false')).toMatchObject({ code: 'file_error' });
});
