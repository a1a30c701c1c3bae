import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkRules } from '../../src/frameworks/engine/check.ts';
import { BUILT_IN } from '../../src/frameworks/libraries/index.ts';
import { behaviourOf } from '../support/behaviour.ts';

const page = readFileSync(new URL('../../docs/rules.md', import.meta.url), 'utf8');
const block = (language: string) => new RegExp(`\`\`\`${language}[^\\n]*\\n(.*?)\`\`\``, 's').exec(page)?.[1] ?? '';

test('the example in the manual finds what the manual says', async () => {
  const { graph, leads, outcomes } = await behaviourOf({
    'jobs.ts': block('ts'),
    'chain-map.config.json': block('json'),
  });
  expect(leads).toEqual({ 'every night': ['notification sms reminder'] });
  expect(outcomes).toEqual(['notification sms reminder', 'notification sms welcome']);
  expect([graph.entry_points[0]?.rule, graph.final_outcomes[0]?.rule]).toEqual(['acme/entries[0]', 'acme/effects[0]']);
  expect(graph.unmodelled_packages).toEqual([]);
});

test('a package is unmodelled unless it has rules or is listed as touching nothing', async () => {
  const { graph } = await behaviourOf({
    'a.js': `process.on('SIGINT', () => {
      require('@acme/platform').connect(); require('@acme/format-money').round();
      require('zod').string(); require('path').join('a'); require('node:stream/promises').pipeline(); require('date-fns/format')();
    });`,
    'chain-map.config.json': '{ "rules": [{ "name": "formatting", "packages": ["@acme/format-*"] }] }',
  });
  expect(graph.entry_points.map((entry) => entry.unmodelled_packages)).toEqual([['@acme/platform']]);
});

test('the built-in rules pass the checks that users’ rules must', () => {
  for (const library of BUILT_IN) expect(() => checkRules(library, BUILT_IN), library.name).not.toThrow();
});
