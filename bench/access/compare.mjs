// Sets chain-map's verdicts on generated applications against what their servers do.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { generate } from './application.mjs';

const here = (file) => fileURLToPath(new URL(file, import.meta.url));
const PACKAGES = /^(@fastify\/|cookie-parser$|express|fastify|hono$|jsonwebtoken$|passport)/;

/** What must never happen. */
export const FAULTS = ['routeMissed', 'requiredButAnswered', 'openButRefused', 'closedButWritten', 'writeMissed'];
const COUNTS = [
  'routes',
  'required',
  'open',
  'unknown',
  'unknownWithoutSetting',
  'refusedButRan',
  'writes',
  'closedWrites',
  'reachedButNotWritten',
];

/** The files of one project that holds an application for each seed. */
export function projectOf(seeds) {
  const apps = seeds.map(generate);
  const { devDependencies } = JSON.parse(fs.readFileSync(here('../../package.json'), 'utf8'));
  const dependencies = Object.fromEntries(Object.entries(devDependencies).filter(([name]) => PACKAGES.test(name)));
  const manifest = { 'package.json': JSON.stringify({ name: 'generated', type: 'module', dependencies }) };
  return { apps, files: Object.assign(manifest, ...apps.map(({ files }) => files)) };
}

/** Calls every route. It adds `node_modules` to the project, so ask chain-map first. */
export function observe(root, apps) {
  fs.symlinkSync(here('../../node_modules'), path.join(root, 'node_modules'), 'junction');
  fs.writeFileSync(path.join(root, 'apps.json'), JSON.stringify(apps));
  execFileSync(process.execPath, [here('serve.mjs')], { cwd: root, stdio: 'pipe' });
  return JSON.parse(fs.readFileSync(path.join(root, 'seen.json'), 'utf8'));
}

/** For each count and each fault, the routes or writes that it holds for. */
export function compare(apps, graph, seen) {
  const found = Object.fromEntries([...COUNTS, ...FAULTS].map((name) => [name, []]));
  const claims = claimsOf(graph);
  for (const { framework, routes } of apps) {
    for (const route of routes) {
      const label = `${route.method} ${route.path}`;
      const note = (name, detail = '') => found[name].push(`${framework} ${label} ${detail}`.trim());
      const claim = claims.get(label);
      note('routes');
      if (!claim) {
        note('routeMissed');
        continue;
      }
      compareVerdict(claim, seen[label], route.last, note);
      compareWrites(claim.writes, seen[label], note);
    }
  }
  return found;
}

function claimsOf({ entry_points, final_outcomes, pathways }) {
  const targets = new Map(final_outcomes.map(({ id, table_or_target }) => [id, table_or_target]));
  const byId = new Map(entry_points.map((entry) => [entry.id, { ...entry, writes: new Map() }]));
  for (const { entry_point, final_outcome, stranger } of pathways) {
    const target = targets.get(final_outcome);
    if (target.startsWith('written/')) byId.get(entry_point).writes.set(target, stranger);
  }
  return new Map([...byId.values()].map((claim) => [claim.label, claim]));
}

function compareVerdict({ authentication, evidence }, results, last, note) {
  const answers = ({ status }) => status < 300;
  // After a forgotten `return`, the client gets its 401 and the handler still runs. Either verdict describes that.
  const getsThrough = (result) => answers(result) || result.written.includes(last);
  const why = evidence?.[0] ? `(line ${evidence[0].line}: ${evidence[0].text})` : '';
  if (authentication === 'required') {
    note('required');
    if (results.some(answers)) note('requiredButAnswered', why);
    else if (results.some(getsThrough)) note('refusedButRan', why);
  } else if (authentication === 'unknown') {
    note('unknown');
    const passes = results.filter(getsThrough);
    if (passes.length === 0 || passes.some(({ isSwitched }) => !isSwitched)) note('unknownWithoutSetting', why);
  } else {
    note('open');
    if (!results.some(getsThrough)) note('openButRefused', why);
  }
}

function compareWrites(claimed, results, note) {
  const written = new Set(results.flatMap((result) => result.written));
  for (const file of written) if (!claimed.has(file)) note('writeMissed', file);
  for (const [file, stranger] of claimed) {
    note('writes');
    if (stranger === 'no') note('closedWrites');
    if (stranger === 'no' && written.has(file)) note('closedButWritten', file);
    if (stranger === 'yes' && !written.has(file)) note('reachedButNotWritten', file);
  }
}
