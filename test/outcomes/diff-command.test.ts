import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { writeFiles } from '../support/project.ts';
import { git, makeRepository } from './diff-support.ts';
import { server } from './support.ts';

function changedShop() {
  const app = (body: string, more = '') =>
    server(`function save() { ${body} }\napp.post('/a', save);\napp.post('/b', save);\n${more}`);
  const root = makeRepository(app(''));
  writeFiles(root, app(`pool.query('INSERT INTO payments VALUES (1)');`, "app.get('/`<b>@all\\u001b', () => {});"));
  return { root, commit: git(root, 'rev-parse', 'HEAD').slice(0, 7) };
}

test('the terminal, Markdown and MCP say the same, and text from the project stays text', async () => {
  const { root, commit } = changedShop();
  const run = (...flags: string[]) => runCli(root, ['diff', ...flags]).stdout.replace(commit, 'COMMIT');
  expect(run()).toMatchInlineSnapshot(`
    "3 changes against the merge base with main (COMMIT).

    Entry points added
      GET /\`<b>@all␛, which has no authentication  app.ts:9

    Outcomes gained
      POST /a, POST /b can now also write payments (INSERT), for a stranger too  app.ts:6
        for the first, through save

    Functions and values: 1 edited, 1 added. This affects 3 entry points and 0 test files.

    Entry points affected
      POST /a         app.ts:7
      POST /b         app.ts:8
      GET /\`<b>@all␛  app.ts:9
    "
  `);
  expect(run('--format', 'markdown', '--fail-on', 'outcome_gained')).toMatchInlineSnapshot(`
    "<!-- chain-map diff -->
    ### Behaviour diff

    3 changes against the merge base with \`main\` (COMMIT).

    **The check failed: 2 changes are \`outcome_gained\`.**

    #### Entry points added

    - \`\` GET /\`<b>@all␛ \`\`, which has no authentication (\`app.ts:9\`)

    #### Outcomes gained

    - **Fails the check:** \`POST /a\`, \`POST /b\` can now also write \`payments\` (\`INSERT\`), for a stranger too (\`app.ts:6\`)
      - for the first, through \`save\`

    Functions and values: 1 edited, 1 added. This affects 3 entry points and 0 test files.

    <details><summary>Entry points affected</summary>

    - \`POST /a\`
    - \`POST /b\`
    - \`\` GET /\`<b>@all␛ \`\`

    </details>
    "
  `);
  const { call } = await connectMcp(root);
  expect(await call('diff')).toContain('POST /a, POST /b can now also write payments (INSERT)');
  expect(await call('diff', { ref: 'nope' })).toBe('ERROR "nope" names no commit in this repository.');
});

test('a check fails on the kinds that the flag or the settings choose', () => {
  const { root } = changedShop();
  const run = (...flags: string[]) => runCli(root, ['diff', ...flags]);
  expect(run('--check').stdout).toContain('The check failed: 2 changes are outcome_gained:open_write.');
  expect(run('--fail-on', 'outcome_gained:notification,entry_removed').status).toBe(0);
  expect(run('--fail-on', 'entry_added:unauthenticated').status).toBe(5);

  writeFiles(root, { 'chain-map.config.json': '{ "diff": { "failOn": ["outcome_gained:data_mutation"] } }' });
  const { status, stdout } = run('--check', '--json');
  expect([status, JSON.parse(stdout).check]).toEqual([
    5,
    { failOn: ['outcome_gained:data_mutation'], failures: [1, 2] },
  ]);

  expect(run('--fail-on', 'gained')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('not a kind of change'),
  });
  expect(run('nope').status).toBe(6);
  writeFiles(root, { 'chain-map.config.json': '{ "diff": { "failOn": ["entry_added:mail"] } }' });
  expect(run('--check')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"mail" cannot follow entry_added'),
  });
});
