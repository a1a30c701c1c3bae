import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { openProject } from '../support/open.ts';
import { pathwaysOf, server } from './support.ts';

const DB = `import { Pool } from 'pg'; const pool = new Pool();`;

const MILL = {
  ...server(`
import { command, push } from 'sidecar';
function grind() { pool.query('UPDATE flour SET n = 1'); }
function format(text) { return text.trim(); }
app.post('/grind', () => grind());
app.post('/pushed', () => push());
app.post('/idle', () => {});
app.param('old', function moved(request, response) { response.redirect('/'); });
command(function purge() { pool.query('DELETE FROM sacks'); });
command(function regrind() { grind(); });
command(function help() { format('help'); });
function prepare() { pool.query('INSERT INTO stones (n) VALUES (1)'); }
prepare();
let turns = 0;
setInterval(function count() { turns++; }, 1000);
class Store { burn() { pool.query('DELETE FROM chaff'); } size() { return 1; } }
function inTurn(work) { work(); }
app.post('/wrapped', () => inTurn(() => grind()));
function abandoned() { inTurn(() => grind()); }
function tidy() {}
function idle() { tidy(); }
app.options('*', push());
export function reset() { pool.query('DELETE FROM wheels'); }
export function peek() { return turns; }
bus.on('turned', function watch() {});
app.post('/turn', () => { grind(); bus.emit('turned'); });
app.post('/spin', () => { grind(); bus.emit('turned'); });`),
  'scripts/fill.ts': `${DB} import { command } from 'sidecar'; command(() => pool.query('INSERT INTO grain (n) VALUES (1)'));`,
  'app.test.ts': `${DB} import { peek, reset } from './app'; reset(); peek(); pool.query('DELETE FROM fixtures');`,
};

test('findings are grouped by cause, and what has a harmless reason is counted', async () => {
  const map = await openProject(MILL);
  const { validation, entry_points, final_outcomes } = await map.outcomes.graph();
  expect(validation.groups.map(({ cause, keys }) => [cause, keys.map((key) => key.replace(/:.*[@>]/, ':'))])).toEqual([
    ['unseen_trigger', ['unreachable:app.ts::moved', 'unreachable:app.ts::purge', 'gap:app.ts::regrind']],
    ['unseen_effect', ['orphan:http_route:POST /pushed']],
    ['no_effect', ['orphan:http_route:POST /idle']],
    ['dead_code', ['unreachable:app.ts::Store.burn', 'gap:app.ts::abandoned']],
    ['only_tests', ['unreachable:app.ts::reset']],
    ['idle_listener', ['fan_out:app.ts::watch']],
  ]);
  expect(validation.unanswered_findings).toBe(9);
  const labels = new Map([...entry_points, ...final_outcomes].map(({ id, label }) => [id, label]));
  const counted = validation.explained.map((it) => [
    it.reason,
    [...it.final_outcomes, ...it.entry_points].map((id) => labels.get(id)),
  ]);
  expect(Object.fromEntries(counted)).toMatchObject({
    start_up: ['INSERT stones'],
    script: ['INSERT grain'],
    unused: [],
    local: ['OPTIONS /*', expect.stringContaining('setInterval')],
  });

  const { questions } = await map.outcomes.questions();
  expect(questions.map(({ kind }) => kind).slice(0, 4)).toEqual(['unreachable', 'unreachable', 'gap', 'orphan']);
  await map.outcomes.answer([{ key: 'gap:app.ts::regrind', answer: 'scheduled', note: 'weekly' }]);
  expect((await map.outcomes.graph()).validation.groups[0]).toMatchObject({ cause: 'unseen_trigger', unanswered: 2 });

  const { stdout } = runCli(map.root, ['outcomes', '--check', '--verbose']);
  expect(stdout).toMatch(/Effects whose trigger is out of sight \(2\)\n {2}Other answers miss these/);
  expect(stdout).toMatch(/DELETE sacks\. app\.ts:\d+ hands purge to sidecar, which has no rules/);
  expect(stdout).toMatch(/Run at start-up.* 1 outcome.*\n {4}app\.ts:\d+ +INSERT stones/);
});

test("what Angular calls is an entry point, and a service's other methods are not", async () => {
  const map = await openProject({
    'package.json': JSON.stringify({ dependencies: { '@angular/core': '21' } }),
    'gate.ts': `import { Component, Injectable } from '@angular/core';
      @Component({ template: '' }) export class Gate { constructor() { localStorage.setItem('gate', '1'); } }
      @Component({ template: '' }) export class Plain { constructor(readonly warden: Warden) {} }
      @Injectable() export class Warden {
        canActivate() { localStorage.setItem('seen', '1'); }
        canSwim() { localStorage.setItem('wet', '1'); }
      }`,
  });
  const { entry_points, pathways, validation } = await map.outcomes.graph();
  expect(entry_points.map(({ label }) => label)).toEqual(['Gate.constructor', 'Warden.canActivate']);
  expect(pathways).toHaveLength(2);
  expect(validation.unreachable_outcomes.map(({ label }) => label)).toEqual(['setItem wet']);
});

test('removing a listener does not run it', async () => {
  const map = await openProject({
    'page.ts': `function save() { localStorage.setItem('draft', '1'); }
      document.addEventListener('paste', save);
      document.addEventListener('blur', function stop() { document.removeEventListener('paste', save); });`,
  });
  expect(pathwaysOf(await map.outcomes.graph())).toEqual(['paste save: save > save => setItem draft']);
});
