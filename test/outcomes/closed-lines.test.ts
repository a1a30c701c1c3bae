import { expect, test } from 'vitest';
import { openProject } from '../support/open.ts';

const APP = `import express from 'express';
import { EventEmitter } from 'node:events';
import { Pool } from 'pg';
import { Queue, Worker } from 'bullmq';
const db = new Pool();
const app = express();
const bus = new EventEmitter();
const jobs = new Queue('jobs');
function remember(user) {
  if (user) {
    db.query('INSERT INTO memories VALUES (1)');
  }
}
bus.on('seen', (name) => remember(name));
new Worker('jobs', async (job) => {
  if (job.name === 'recall') remember(job.data.name);
  else db.query('DELETE FROM dust');
});
async function later(name) {
  remember(name);
}
const verbs = { remember, forget() {}, a() {}, b() {}, c() {} };
app.post('/alone', (req, res) => {
  remember(req.user);
  res.json({});
});
app.post('/event', (req, res) => {
  remember(req.user);
  bus.emit('seen', req.body.name);
  res.json({});
});
app.post('/closed-event', (req, res) => {
  remember(req.user);
  if (req.user) {
    bus.emit('seen', req.body.name);
  }
  res.json({});
});
app.post('/job', (req, res) => {
  remember(req.user);
  jobs.add('recall', { name: req.body.name });
  res.json({});
});
app.post('/other-job', (req, res) => {
  remember(req.user);
  jobs.add('sweep', {});
  res.json({});
});
app.post('/unentered', async (req, res) => {
  remember(req.user);
  await later(req.body.name);
  res.json({});
});
app.post('/table', (req, res) => {
  remember(req.user);
  verbs[req.body.verb](req.body.name);
  res.json({});
});
function note(req, res, next) {
  if (req.user) {
    db.query('INSERT INTO memories VALUES (2)');
  }
  next();
}
bus.on('replayed', (body) => note(body, {}, () => {}));
app.post('/step', note, (req, res) => {
  bus.emit('replayed', req.body);
  res.json({});
});
const inner = express.Router();
inner.post('/twice', (req, res) => {
  db.query('INSERT INTO memories VALUES (3)');
  if (!req.user) return res.sendStatus(401);
  res.json({});
});
const other = express();
app.use((req, res, next) => (req.user ? next() : res.sendStatus(401)), inner);
other.use(inner);
app.listen(1);
other.listen(2);
`;

const BARE = `import { Pool } from 'pg';
const db = new Pool();
Bun.serve({
  fetch(request) {
    const { pathname } = new URL(request.url);
    if (request.method === 'POST' && pathname === '/bare') {
      if (!request.headers.get('authorization')) {
        return new Response('', { status: 401 });
      }
      db.query('INSERT INTO memories VALUES (4)');
    }
    if (request.method === 'POST' && pathname === '/bare-open') {
      db.query('INSERT INTO memories VALUES (5)');
    }
    return new Response('');
  },
});
`;

test('a line that is closed in one call of a function is open to a caller that was not followed', async () => {
  const dependencies = { express: '5', pg: '8', bullmq: '5' };
  const map = await openProject({ 'package.json': JSON.stringify({ dependencies }), 'app.ts': APP, 'bare.ts': BARE });
  const { entry_points, pathways } = await map.outcomes.graph({ target: 'memories' });
  const routes = entry_points.filter(({ label }) => label.startsWith('POST'));
  const reach = routes.map(({ id, label }) => [label.slice(6), pathways.find((it) => it.entry_point === id)?.stranger]);
  expect(Object.fromEntries(reach)).toEqual({
    alone: 'no',
    event: 'yes',
    'closed-event': 'no',
    job: 'yes',
    'other-job': 'no',
    unentered: 'yes',
    table: expect.stringMatching(/yes|unsure/),
    step: 'yes',
    twice: 'yes',
    bare: 'no',
    'bare-open': 'yes',
  });
});
