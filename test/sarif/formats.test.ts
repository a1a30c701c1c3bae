import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { formatDiffAsSarif, formatUnusedAsSarif } from '../../src/index.ts';
import { CHANGE_KINDS } from '../../src/model/behaviour-diff.ts';
import { renderDiffMarkdown } from '../../src/text/diff-markdown.ts';
import { makeRepository } from '../outcomes/diff-support.ts';
import { runCli } from '../support/cli.ts';
import { openFolder } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { app, fingerprintsOf, MANIFEST, placeOf, rowsOf, schemaErrors, validRun } from './support.ts';

const BEFORE = {
  'my shop/package.json': MANIFEST,
  'my shop/app.ts': app(
    "app.post('/orders', guard, () => pool.query('INSERT INTO orders VALUES (1)'));",
    "app.post('/a', guard, () => save());",
    "app.post('/b', guard, () => save());",
    "function save() { return pool.query('DELETE FROM carts'); }",
    '\n\n\n',
    "app.get('/old', () => {});",
  ),
  'my shop/gone.ts': "import express from 'express';\nexpress().get('/gone', () => {}).listen(1);\n",
};
const AFTER = {
  'my shop/app.ts': app(
    "app.post('/orders', () => pool.query('INSERT INTO orders VALUES (1)'));",
    "app.post('/a', guard, () => save());",
    "app.post('/b', guard, () => save());",
    "function save() { return pool.query('UPDATE carts SET n = 0'); }",
    'function spare() {}',
  ),
  'my shop/gone.ts': null,
  'my shop/[id]/é #1%.ts': 'export class Spare { run() {} }\n',
};

test('a project in a subfolder gives valid logs, whose fingerprints outlast new lines, CRLF and another path', async () => {
  const top = makeRepository(BEFORE);
  writeFiles(top, AFTER);
  const root = path.join(top, 'my shop');
  const printed = (...args: string[]) => runCli(root, [...args, '--format', 'sarif']);
  const [diff, checked, unused] = [printed('diff'), printed('diff', '--fail-on', 'outcome_gained'), printed('unused')];
  expect([diff, checked, unused].map(({ status }) => status)).toEqual([0, 5, 0]);
  const runs = [diff, unused].map(({ stdout }) => validRun(stdout));
  expect(runs.map(rowsOf)).toMatchInlineSnapshot(`
    [
      [
        "error authentication_dropped my%20shop/app.ts:6 \`POST /orders\` now has no authentication (it was required). Passes at \`app.ts:6: answers\`. The base refused at \`app.ts:4: answers 401, since there is no authorization header\`. A stranger can now write \`orders\` (\`INSERT\`).",
        "error entry_removed my%20shop/app.ts:10 Removed \`GET /old\`, which has no authentication. In the base it is at \`app.ts:14\`.",
        "error entry_removed my%20shop/gone.ts:2 Removed \`GET /gone\`, which has no authentication. In the base it is at \`gone.ts:2\`.",
        "warning outcome_lost my%20shop/app.ts:6 \`POST /orders\` can no longer respond by \`res.sendStatus\`. It was through \`guard\`. In the base it is at \`app.ts:4\`.",
        "warning outcome_lost my%20shop/app.ts:7 \`POST /a\` can no longer write \`carts\` (\`DELETE\`). It was through \`<app post /a>\` > \`save\`. In the base it is at \`app.ts:9\`.",
        "warning outcome_lost my%20shop/app.ts:8 \`POST /b\` can no longer write \`carts\` (\`DELETE\`). It was through \`<app post /b>\` > \`save\`. In the base it is at \`app.ts:9\`.",
        "warning newly_unused my%20shop/%5Bid%5D/%C3%A9%20%231%25.ts:1 The whole file is new, and not used.",
        "warning newly_unused my%20shop/app.ts:10 \`spare\` is new, and not used.",
        "note outcome_gained my%20shop/app.ts:9 \`POST /a\` can now also write \`carts\` (\`UPDATE\`). Through \`<app post /a>\` > \`save\`.",
        "note outcome_gained my%20shop/app.ts:9 \`POST /b\` can now also write \`carts\` (\`UPDATE\`). Through \`<app post /b>\` > \`save\`.",
        "note middleware_changed my%20shop/app.ts:6 Middleware of \`POST /orders\`: removed \`guard\`.",
      ],
      [
        "warning unused_code my%20shop/%5Bid%5D/%C3%A9%20%231%25.ts:1 The file \`[id]/é #1%.ts\` is not used.",
        "warning unused_code my%20shop/app.ts:10 The function \`spare\` is not used.",
      ],
    ]
  `);
  expect(runs.map((it) => it.automationDetails.id)).toEqual(['chain-map/diff/my shop/', 'chain-map/unused/my shop/']);
  const levels = validRun(checked.stdout).results.map((it) => `${it.level} ${it.ruleId}`);
  expect(levels.filter((it) => it.startsWith('error'))).toEqual(['error outcome_gained', 'error outcome_gained']);
  expect(levels).toContain('warning authentication_dropped');
  expect(printed('unused', '--json')).toMatchObject({ status: 1, stdout: expect.stringContaining('not both') });

  const map = await openFolder(root);
  expect(formatDiffAsSarif(await map.outcomes.diff(), map.root)).toBe(diff.stdout);
  expect(formatUnusedAsSarif(await map.analysis.unused(), map.root)).toBe(unused.stdout);

  const elsewhere = makeProject({});
  fs.cpSync(top, elsewhere, { recursive: true, filter: (file) => path.basename(file) !== '.chain-map' });
  writeFiles(elsewhere, { 'my shop/app.ts': `// A note\n\n${AFTER['my shop/app.ts']}`.replaceAll('\n', '\r\n') });
  const moved = await openFolder(path.join(elsewhere, 'my shop'));
  const again = [
    formatDiffAsSarif(await moved.outcomes.diff(), moved.root),
    formatUnusedAsSarif(await moved.analysis.unused(), moved.root),
  ].map(validRun);
  expect(placeOf(again[0].results[0].locations[0])).toBe('my%20shop/app.ts:8');
  expect(again.map(fingerprintsOf)).toEqual(runs.map(fingerprintsOf));
});

const symbol = (name: string) => ({ id: `a.ts::${name}`, name, kind: 'function', file: 'a.ts', startLine: 1, line: 1 });
const why = { file: 'tool.json', line: 2, reason: 'this starts trellis', fix: 'Name it in knownTools.' };

/** A change of each kind, with `name` wherever the project has a say. */
function everyKind(name: string, doubts: string[] = []) {
  const place = { file: 'a.ts', line: 1 };
  const entry = { ...place, category: 'http_route', label: name, trigger: name, authentication: 'none' };
  const outcome = {
    ...place,
    category: 'data_mutation',
    target: name,
    operation: 'INSERT',
    label: name,
    through: [`a.ts::${name}`],
    doubts,
    stranger: 'yes',
  };
  const verdict = {
    entry,
    before: 'required',
    doubts,
    evidence: [{ ...place, kind: 'passes', text: name }],
    evidenceBefore: [],
    exposed: [],
  };
  const parts = {
    not_judged: { symbol: symbol(name), why: { ...why, reason: name } },
    authentication_dropped: verdict,
    outcome_exposed: { entry, outcome },
    authentication_added: verdict,
    request_unrouted: { symbol: symbol(name), request: name },
    entry_added: { entry, outcomes: [outcome] },
    entry_removed: { entry, outcomes: [outcome] },
    outcome_gained: { entry, outcome },
    outcome_lost: { entry, outcome },
    middleware_changed: { entry, added: [name], removed: [] },
    contract_changed: { symbol: symbol(name), differences: [{ part: 'returns', before: name, after: 'void' }] },
    newly_unused: { symbol: symbol(name), isNew: true },
  };
  return CHANGE_KINDS.map((kind) => ({ kind, ...parts[kind] }));
}

function diffOf(changes: object[], more = {}) {
  const code = { edited: [], added: [], removed: [], moved: [] };
  const base = { ref: 'main', commit: 'a'.repeat(40), isMergeBase: false };
  return { base, changes, code, affected: { entries: [], tests: [] }, warnings: [], ...more };
}

test("a project's text stays text, and twins get fingerprints of their own", () => {
  const name = '{0} [a](https://example.com) `b`\r\n\x1b';
  const run = validRun(
    formatDiffAsSarif(diffOf([...everyKind(name), ...everyKind(name)], { warnings: [name] }), makeProject({})),
  );
  const said = [...run.results, ...run.invocations[0].toolExecutionNotifications];
  expect(said).toHaveLength(2 * CHANGE_KINDS.length + 1);
  for (const { message } of said) expect(message.text).toContain('`` {{0}} [a] (https://example.com) `b`  ``');
  expect(JSON.stringify(run)).not.toMatch(/\]\(|[^{]\{0|\\u001b|\\r/);
});

test('a doubt is said first, and is an error only if it fails a check', () => {
  const root = makeProject({});
  const levels = (doubts: string[], more = {}) => {
    const changes = everyKind('x', doubts).filter(({ kind }) => kind === 'outcome_gained');
    const [{ level, message, properties }] = validRun(formatDiffAsSarif(diffOf(changes, more), root)).results;
    return [level, message.text.startsWith('Uncertain: '), properties.uncertain];
  };
  expect(levels([])).toEqual(['error', false, false]);
  expect(levels(['guess'])).toEqual(['warning', true, true]);
  expect(levels(['guess'], { check: { failOn: ['any'], failures: [0] } })).toEqual(['error', true, true]);
  expect(levels([], { check: { failOn: ['entry_added'], failures: [] } })).toEqual(['warning', false, false]);
});

test('unused code in doubt has its own rule, and what is out of sight is a notification', () => {
  const answer = {
    unused: [symbol('a')],
    uncertain: [{ ...symbol('b'), reason: 'its name is in a string' }],
    outOfSight: [why],
    onlyInTests: ['a.ts::a'],
  };
  const run = validRun(formatUnusedAsSarif(answer, makeProject({}), ['tsconfig.json is broken']));
  expect(rowsOf(run)).toEqual([
    'warning unused_code a.ts:1 The function `a` is used only by tests or stories.',
    'note possibly_unused a.ts:1 The function `b` may be unused. No use is known, but there is a doubt: `its name is in a string`.',
  ]);
  expect(run.automationDetails.id).toBe('chain-map/unused-production/');
  expect(
    run.invocations[0].toolExecutionNotifications.map((it) => [it.message.text, it.locations?.map(placeOf)]),
  ).toEqual([
    ['`tsconfig.json is broken`.', undefined],
    ['Out of sight: `this starts trellis`. `Name it in knownTools.`', ['tool.json:2']],
  ]);
});

test('an empty log is valid, and the validator refuses a wrong one', () => {
  const text = formatDiffAsSarif(diffOf([]), makeProject({}));
  expect(validRun(text).results).toEqual([]);
  expect(schemaErrors(JSON.parse(text.replace('"level":"note"', '"level":"hint"')))).not.toEqual([]);
});

test("past GitHub's 25,000 results, the least serious are left out and counted", () => {
  const kinds = Object.fromEntries(everyKind('x').map((it) => [it.kind, it]));
  const changes = [...Array.from({ length: 25_001 }, () => kinds.contract_changed), kinds.request_unrouted];
  const [{ results, invocations }] = JSON.parse(formatDiffAsSarif(diffOf(changes), makeProject({}))).runs;
  expect([results.length, results[0].ruleId]).toEqual([25_000, 'request_unrouted']);
  expect(invocations[0].toolExecutionNotifications[0].message.text).toContain('the 2 least serious results');
});

test('the Markdown fits a comment when every list is full', () => {
  const names = Array.from({ length: 300 }, (_, index) => `aRatherLongNameWithTheNumber${index}`);
  const affected = { entries: names.map((label) => ({ label })), tests: names };
  const [text] = renderDiffMarkdown(
    diffOf(
      names.flatMap((name) => everyKind(name)),
      { affected, warnings: names },
    ),
  );
  expect(text.length).toBeGreaterThan(55_000);
  expect(text.length).toBeLessThan(65_536);
});
