import { CHECKS } from '../outcomes/access-support.ts';

const STEPS = Array.from({ length: 34 }, (_, at) => at);

export const SERVER = `import express from 'express';
import { Pool } from 'pg';
import { measure } from 'sundial';
import { signedIn, unlessOff } from './checks';
const db = new Pool();
const app = express();
app.post('/api/v1/trees/grafts', signedIn, async function graft(req, res) {
  await db.query('INSERT INTO grafted_trees VALUES (1)');
  res.json({});
});
app.post('/api/v1/trees', signedIn, async function plant(req, res) {
  await saveTree();
  res.json({});
});
app.get('/api/v2/trees', async function list(req, res) {
  res.json(await db.query('SELECT * FROM varieties'));
});
app.post('/api/v1/letters', async function addLetter(req, res) {
  await db.query('INSERT INTO letters VALUES (1)');
  res.json(measure());
});
app.delete('/api/v1/weeds', unlessOff, async function weed(req, res) {
  await db.query('DELETE FROM weeds');
  res.json({});
});
app.post('/api/v1/harvest', signedIn, function harvest(req, res) {
  carryTheBasketsOnward0();
  res.json({});
});
app.post('/api/v1/pruning', signedIn, function prune(req, res) {
  req.app.locals.shears.cutBackHard();
  res.json({});
});
export class Shears {
  cutBackHard() { db.query('UPDATE trees SET height = 1'); }
}
function saveTree() { return db.query('INSERT INTO trees VALUES (1)'); }
${STEPS.map((n) => `function carryTheBasketsOnward${n}() { ${n < 33 ? `carryTheBasketsOnward${n + 1}();` : "db.query('INSERT INTO crates VALUES (1)');"} ${n < 5 ? `db.query('UPDATE row${n} SET a = 1');` : ''} }`).join('\n')}
app.listen(3000);
`;

/** Routes of each kind, a long pathway, a guessed call, a button that requests a route, and a tool that no rule knows. */
export const ORCHARD = {
  'package.json': JSON.stringify({
    name: 'orchard',
    scripts: { dev: 'trellis' },
    dependencies: { express: '5', pg: '8', jsonwebtoken: '9', react: '19', sundial: '1', trellis: '1' },
  }),
  'server/checks.ts': CHECKS,
  'server/app.ts': SERVER,
  'endpoints/vines.ts': 'export function onDelete() {}\n',
  'web/Trees.tsx': `function post(url: string) { return fetch(url, { method: 'POST' }); }
function send() { return post('/api/v1/trees'); }
export function Trees() {
  function plantOne() { send(); }
  return <button onClick={plantOne}>Plant</button>;
}
`,
};
