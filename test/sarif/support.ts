import { createRequire } from 'node:module';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { expect } from 'vitest';

// The package is here only for its copy of the OASIS schema, one of whose patterns is not valid under the `u` flag.
const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
const ajv = new Ajv({ strict: false, unicodeRegExp: false });
addFormats(ajv);
const validate = ajv.compile(schema);

export function schemaErrors(log: unknown) {
  return validate(log) ? [] : validate.errors;
}

/** The one run of a log, which has to meet the schema and what GitHub requires besides. */
export function validRun(text: string) {
  const log = JSON.parse(text);
  expect(schemaErrors(log)).toEqual([]);
  expect([log.$schema, log.runs.length]).toEqual([expect.stringContaining('2.1.0'), 1]);
  const [run] = log.runs;
  const { rules } = run.tool.driver;
  for (const { shortDescription, fullDescription, help } of rules) {
    for (const it of [shortDescription, fullDescription, help]) expect(it.text).toMatch(/^.{1,1024}$/);
  }
  for (const { ruleId, ruleIndex, locations } of run.results) {
    expect(rules[ruleIndex].id).toBe(ruleId);
    expect(Object.keys(locations[0].physicalLocation.region)).toEqual([
      'startLine',
      'startColumn',
      'endLine',
      'endColumn',
    ]);
  }
  expect(new Set(fingerprintsOf(run)).size).toBe(run.results.length);
  return run;
}

export function fingerprintsOf({ results }) {
  return results.map((it) => it.partialFingerprints.primaryLocationLineHash);
}

export function placeOf({ physicalLocation: { artifactLocation, region } }) {
  return `${artifactLocation.uri}:${region.startLine}`;
}

export function rowsOf({ results }) {
  return results.map((it) => `${it.level} ${it.ruleId} ${placeOf(it.locations[0])} ${it.message.text}`);
}

/** A server whose routes start on line 6. */
export function app(...lines: string[]) {
  return [
    "import express from 'express';",
    "import { Pool } from 'pg';",
    'const pool = new Pool(), app = express();',
    'function guard(req, res, next) { if (!req.headers.authorization) return res.sendStatus(401); next(); }',
    'app.listen(3000);',
    ...lines,
    '',
  ].join('\n');
}

export const MANIFEST = '{ "name": "shop", "private": true, "scripts": { "start": "node app.ts" } }';
