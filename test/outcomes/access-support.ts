const dependencies = { express: '5', pg: '8', jsonwebtoken: '9', react: '19' };

export const CHECKS = `import jwt from 'jsonwebtoken';
export function signedIn(req, res, next) {
  if (!req.headers.authorization) {
    return res.sendStatus(401);
  }
  req.user = jwt.verify(req.headers.authorization, 'swordfish');
  next();
}
export function unlessOff(req, res, next) {
  if (process.env.CHECKS_OFF) return next();
  if (!req.headers.authorization) {
    return res.sendStatus(401);
  }
  next();
}
`;

export const ROUTES = `import express from 'express';
import { Pool } from 'pg';
import { signedIn, unlessOff } from './checks';
const db = new Pool();
const app = express();
app.post('/plots', signedIn, async function addPlot(req, res) {
  await db.query('INSERT INTO plots VALUES (1)');
  res.json({});
});
app.post('/keys', async function addKey(req, res) {
  await db.query('INSERT INTO visits VALUES (1)');
  if (!req.headers.authorization) {
    return res.sendStatus(401);
  }
  await db.query('INSERT INTO keys VALUES (1)');
  res.json({});
});
app.get('/news', async function news(req, res) {
  const token = req.headers.authorization;
  if (token) {
    await db.query('UPDATE readers SET seen = now()');
  }
  res.json({});
});
app.post('/letters', async function addLetter(req, res) {
  await db.query('INSERT INTO letters VALUES (1)');
  res.json({});
});
app.delete('/weeds', unlessOff, async function weed(req, res) {
  await db.query('DELETE FROM weeds');
  res.json({});
});
setInterval(function sweep() { db.query('DELETE FROM visits'); }, 1000);
app.listen(3000);
`;

/** One route of each verdict, one that writes before its check, a timer, and a button that calls a route. */
export const GARDEN = {
  'package.json': JSON.stringify({ name: 'garden', dependencies }),
  'checks.ts': CHECKS,
  'app.ts': ROUTES,
  'Plots.tsx': `export function Plots() {
  function dig() { fetch('/plots', { method: 'POST' }); }
  return <button onClick={dig}>Dig</button>;
}
`,
};
