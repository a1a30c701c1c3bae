import fs from 'node:fs';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { settingsSchema } from '../../src/workspace/settings-schema.ts';
import { loadSettings } from '../../src/workspace/settings.ts';
import { makeProject } from '../support/project.ts';

const load = (content) => loadSettings(makeProject({ 'chain-map.config.json': content }));

test('accepts comments, a byte-order mark, trailing commas, or nothing at all', async () => {
  const none = { include: [], exclude: [], tests: [], entries: [], knownTools: [], rules: [] };
  expect(await load('\uFEFF{ // why\r\n"$schema": "x", "exclude": ["a",], }')).toEqual({ ...none, exclude: ['a'] });
  expect(await load('// later')).toEqual(none);
  expect(await load(null)).toEqual(none);
});

test.each([
  ['{\n"exlude": [] }', '2: unknown setting "exlude". Did you mean "exclude"?'],
  ['{ "include": "src" }', '1: include must be a list of globs, such as ["src/**"].'],
  ['{ "tests": ["a",\n""] }', '2: tests[1] must not be empty.'],
  ['{ "include": ["../a"] }', '1: include[0] must be a path inside the project, relative to its root.'],
  ['{ "tests": [],\n"tests": [] }', '2: "tests" is set twice.'],
  ['{ "tests": []\n"include": [] }', '2: not valid JSON: comma expected at "\\"include\\"".'],
  ['{ "entries": "a" }', '1: entries must be a list of symbols or globs, such as ["src/jobs/*.ts"].'],
  ['{ "rules": [\n{}] }', '2: rules[0].name is missing: it must be text in quotes.'],
  ['{ "rules": [{ "name": "a",\n"efects": [] }] }', '2: unknown setting "efects" in rules[0]. Did you mean "effects"?'],
  [
    '{ "rules": [{ "name": "a", "effects": [{ "category": "file_write" }] }] }',
    '1: rules[0].effects[0] must have a "call" or an "assign".',
  ],
  [
    '{ "rules": [{ "name": "a", "auth": [{ "call": "<a>", "authentication": "none", "when": { "x": "(" } }] }] }',
    '1: rules[0].auth[0].when.x must be a regular expression.',
  ],
  ["{ 'a': 1 }", `1: not valid JSON: invalid symbol at "'a'". Put keys and text in straight double quotes.`],
  ['{ "product": None }', '1: not valid JSON: invalid symbol at "None". JSON has no such value.'],
  ['{\u00a0}', '1: not valid JSON: invalid symbol at "\u00a0". Remove the invisible character U+00A0.'],
  ['# why\n{}', '1: not valid JSON: invalid symbol at "#". A comment starts with //.'],
  ['```json\n{}\n```', '1: not valid JSON: invalid symbol at "```json". Remove the Markdown fence.'],
  ['['.repeat(101), '1: nested more than 100 levels deep.'],
  ['[]', '1: the file must be a JSON object.'],
])('refuses %j', async (content, message) => {
  await expect(load(content)).rejects.toMatchObject({
    code: 'invalid_settings',
    message: `chain-map.config.json:${message}`,
  });
});

test('a Windows path with single backslashes is named as the cause', async () => {
  await expect(load(String.raw`{ "include": ["src\api"] }`)).rejects.toThrow(String.raw`Write a backslash as \\`);
});

test('the shipped JSON Schema is the validator', () => {
  const shipped = JSON.parse(fs.readFileSync(new URL('../../schema/chain-map.schema.json', import.meta.url), 'utf8'));
  expect(shipped).toEqual(z.toJSONSchema(settingsSchema, { io: 'input', target: 'draft-7' }));
});
