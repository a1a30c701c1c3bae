// Runs the applications in apps.json on loopback, calls each route without credentials, and prints what happened.
// It is a process of its own, started in the project: a check that is not awaited rejects with nobody listening.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { getRequestListener } from '@hono/node-server';
import { SWITCH } from './checks.mjs';

const HOST = '127.0.0.1';
const LISTENERS = {
  express: (app) => app,
  fastify: async (app) => (await app.ready()).routing,
  hono: (app) => getRequestListener(app.fetch),
};

process.on('unhandledRejection', () => {});
process.env.API_KEY = 'the-key';
fs.mkdirSync('written');

const seen = {};
for (const app of JSON.parse(fs.readFileSync('apps.json', 'utf8'))) await visit(app);
fs.writeFileSync('seen.json', JSON.stringify(seen));

async function visit({ framework, main, routes }) {
  const { default: app } = await import(pathToFileURL(main).href);
  const server = http.createServer(await LISTENERS[framework](app)).listen(0, HOST);
  await once(server, 'listening');
  const tries = triesFor(fs.readFileSync(main, 'utf8'));
  for (const route of routes) {
    const results = (seen[`${route.method} ${route.path}`] = []);
    for (const attempt of tries) results.push(await call(server.address().port, route, attempt));
  }
  server.close();
  server.closeAllConnections();
}

/** Every mix of the inputs and the setting that the source reads, so that each way through it is taken. */
function triesFor(source) {
  const queries = ['name', 'preview']
    .filter((name) => new RegExp(`query\\W+${name}`).test(source))
    .reduce((all, name) => [...all, ...all.map((it) => [...it, `${name}=1`])], [[]]);
  const settings = source.includes(SWITCH) ? [false, true] : [false];
  return settings.flatMap((isSwitched) => queries.map((query) => ({ isSwitched, query: query.join('&') })));
}

async function call(port, { method, path }, { isSwitched, query }) {
  process.env[SWITCH] = isSwitched ? 'yes' : 'no';
  const url = path.replace(':id', '7') + (query && `?${query}`);
  const request = http.request({ host: HOST, port, method, path: url, signal: AbortSignal.timeout(20_000) }).end();
  const [response] = await once(request, 'response');
  await once(response.resume(), 'end');
  // A handler may run on after the answer.
  for (let turn = 0; turn < 5; turn++) await setImmediate();
  const written = fs.readdirSync('written').map((name) => `written/${name}`);
  for (const file of written) fs.rmSync(file);
  return { isSwitched, status: response.statusCode, written };
}
