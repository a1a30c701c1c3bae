import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { builtFile } from '../support/cli.ts';
import { makeProject } from '../support/project.ts';

/** A copy of the command line with no cache yet, where it still finds its dependencies. */
function installCopy(padding = '') {
  const built = path.dirname(builtFile('cli.js'));
  const folder = fs.mkdtempSync(`${built}-copy-`);
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  for (const name of ['cli.cjs', 'cli-bundle.cjs', 'index-worker.js', 'index-worker-bundle.cjs'])
    fs.copyFileSync(path.join(built, name), path.join(folder, name));
  const cwd = makeProject({ 'a.ts': `function send() {}\nexport function order() { send(); }\n${padding}` });
  const env = { ...process.env, NODE_V8_COVERAGE: '' };
  const callers = () =>
    execFileSync(process.execPath, [path.join(folder, 'cli.cjs'), 'callers', 'send'], { cwd, env, encoding: 'utf8' });
  return { cache: path.join(folder, '.code-cache'), callers, cwd };
}

test('a command keeps its compiled code, and replaces a cache that V8 refuses', () => {
  const { cache, callers } = installCopy();
  const answer = callers();
  expect(answer).toContain('order');
  expect(callers()).toBe(answer);
  const [file] = fs.readdirSync(cache).filter((name) => name.endsWith('-callers.bin'));
  const { ino } = fs.statSync(path.join(cache, file));
  expect(callers()).toBe(answer);
  expect(fs.statSync(path.join(cache, file)).ino).toBe(ino);

  fs.writeFileSync(path.join(cache, file), 'garbage');
  expect(callers()).toBe(answer);
  expect(fs.statSync(path.join(cache, file)).size).toBeGreaterThan(1000);
});

test('an install where no cache can be written works without one', () => {
  const { cache, callers } = installCopy();
  fs.writeFileSync(cache, 'not a folder');
  expect(callers()).toContain('order');
});

test('the worker keeps its compiled code, and V8 accepts it the next time', () => {
  const { cache, callers, cwd } = installCopy(`// ${'filler '.repeat(14)}\n`.repeat(2200));
  const answer = callers();
  const [file] = fs.readdirSync(cache).filter((name) => name.endsWith('-command.bin'));
  const { ino } = fs.statSync(path.join(cache, file));
  fs.appendFileSync(path.join(cwd, 'a.ts'), 'export const later = () => order();\n');
  expect(callers()).toBe(answer);
  expect(fs.statSync(path.join(cache, file)).ino).toBe(ino);
});
