import { expect, test } from 'vitest';
import { behaviourOf } from '../support/behaviour.ts';

const STUB = `import { writeFileSync } from 'node:fs'; globalThis.fetch = async () => writeFileSync('calls.txt', '');`;
const APP = `import express from 'express'; express().get('/rates', async () => { await fetch('https://bank.example/'); });`;
const writesFile = async (files: Record<string, string>) =>
  (await behaviourOf({ 'app.ts': APP, 'boot/net.ts': STUB, ...files })).leads['GET /rates']?.some((it) =>
    it.startsWith('file_write'),
  );

test.each([
  ['imports a runner', { 'boot/net.ts': `import { afterEach } from 'node:test'; ${STUB}` }],
  ["uses a runner's globals", { 'boot/net.ts': `${STUB} jest.useFakeTimers();` }],
  ['a config names', { 'jest.config.js': `module.exports = { setupFiles: ['<rootDir>/boot/net.ts'] };` }],
  [
    'a config resolves',
    {
      'vite.config.ts': `import { resolve } from 'node:path'; export default { test: { setupFiles: resolve(__dirname, 'boot/net') } };`,
    },
  ],
  ['the manifest names', { 'package.json': '{ "private": true, "mocha": { "require": "boot/net.ts" } }' }],
  [
    'a test script preloads',
    { 'package.json': '{ "private": true, "scripts": { "t": "node --import ./boot/net.ts --test" } }' },
  ],
])('the application does not run the global of a file that %s', async (_, files) => {
  expect(await writesFile(files)).toBe(false);
});

test.each([
  ['nothing ties to the tests', {}],
  [
    'the application imports too',
    {
      'jest.config.js': `module.exports = { setupFiles: ['./boot/net.ts'] };`,
      'app.ts': `import './boot/net'; ${APP}`,
    },
  ],
  [
    'a config names for another reason',
    { 'vite.config.ts': `export default { entry: 'boot/net.ts', test: { setupFiles: [] } };` },
  ],
])('the application may run the global of a file that %s', async (_, files) => {
  expect(await writesFile(files)).toBe(true);
});
