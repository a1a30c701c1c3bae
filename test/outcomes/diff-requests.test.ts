import { expect, test } from 'vitest';
import { openFolder } from '../support/open.ts';
import { writeFiles } from '../support/project.ts';
import { buttons, serverWith } from '../support/requests.ts';
import { makeRepository } from './diff-support.ts';

test('a change that leaves a request without its route fails the check, and an old fault does not', async () => {
  const clicks = {
    Fire: `fetch('/kilns', { method: 'POST' })`,
    Glaze: `fetch('/api/glazes')`,
    Old: `fetch('/api/gone')`,
  };
  const root = makeRepository({ 'server.ts': serverWith('POST /kilns', 'GET /api/glazes'), 'ui.tsx': buttons(clicks) });
  writeFiles(root, {
    'server.ts': serverWith('POST /ovens', 'GET /api/glazes'),
    'ui.tsx': buttons({ ...clicks, Glaze: `fetch('/api/glaze')`, Icon: `fetch('/api/icon.svg')` }),
  });
  const { changes, check } = await (await openFolder(root)).outcomes.diff({ check: true });
  const failing = check?.failures.map((index) => changes[index]).filter((it) => it?.kind === 'request_unrouted');
  expect(failing).toMatchObject([
    { request: 'POST /kilns', route: 'POST /kilns', symbol: { file: 'ui.tsx', line: 1 } },
    { request: 'GET /api/glaze', symbol: { file: 'ui.tsx', line: 2 } },
  ]);
});
