import { expect, test } from 'vitest';
import type { OutcomeGraph } from '../../src/index.ts';
import { runCli } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { openFolder, openProject } from '../support/open.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { CHECKS, GARDEN, ROUTES } from './access-support.ts';
import { withoutTime } from './support.ts';

function reaches({ entry_points, final_outcomes, pathways }: OutcomeGraph) {
  const labels = new Map([...entry_points, ...final_outcomes].map(({ id, label }) => [id, label]));
  return pathways.map((it) => `${labels.get(it.entry_point)}: ${labels.get(it.final_outcome)} ${it.stranger}`);
}

test('each write of a route says whether a stranger reaches it, and filters combine', async () => {
  const { outcomes } = await openProject(GARDEN);
  const category = 'data_mutation';
  const writes = await outcomes.graph({ category });
  expect(reaches(writes)).toEqual([
    'POST /plots: INSERT plots no',
    'POST /keys: INSERT visits yes',
    'POST /keys: INSERT keys no',
    'GET /news: UPDATE readers no',
    'POST /letters: INSERT letters yes',
    'DELETE /weeds: DELETE weeds unsure',
    'Plots <button> onClick: INSERT plots undefined',
    'setInterval sweep: DELETE visits undefined',
  ]);
  expect(writes.pathways.flatMap(({ steps }) => steps.filter(({ type }) => type === 'request'))).toMatchObject([
    { event: 'POST /plots', authentication: 'required' },
  ]);
  const exposed = await outcomes.graph({ category, stranger: true });
  expect(reaches(exposed)).toEqual([
    'POST /keys: INSERT visits yes',
    'POST /letters: INSERT letters yes',
    'DELETE /weeds: DELETE weeds unsure',
  ]);
  expect(exposed.final_outcomes.map(({ label }) => label)).toEqual(['INSERT visits', 'INSERT letters', 'DELETE weeds']);

  const labels = async (filter) => (await outcomes.graph(filter)).entry_points.map(({ label }) => label);
  expect(await labels({ auth: 'unknown' })).toEqual(['DELETE /weeds']);
  expect(await labels({ auth: ['none', 'optional'], category })).toEqual(['GET /news', 'POST /letters']);
  expect(await labels({ auth: 'required', target: 'visits' })).toEqual(['POST /keys']);
  expect(await labels({ auth: 'required', stranger: true })).toEqual(['POST /keys']);
  expect(await labels({ stranger: true, target: 'plots' })).toEqual([]);
  await expect(labels({ auth: 'open' })).rejects.toThrow('There is no verdict "open". Use one of: required, optional');
  await expect(labels({ auth: [] })).rejects.toThrow('No verdict was given.');
});

test('evidence and closed lines follow an edit that only moves lines', async () => {
  const map = await openProject(GARDEN);
  const refusal = (graph: OutcomeGraph) => graph.entry_points[0].evidence?.find(({ kind }) => kind === 'refuses');
  const before = await map.outcomes.graph();
  expect(refusal(before)).toMatchObject({ file: 'checks.ts', line: 4 });
  writeFiles(map.root, {
    'checks.ts': CHECKS.replace('export function signedIn', '\n\nexport function signedIn'),
    'app.ts': ROUTES.replace("app.post('/keys'", "// A note,\n// and\n// its\n// end.\napp.post('/keys'"),
  });
  const after = await map.outcomes.graph();
  expect(refusal(after)).toMatchObject({ file: 'checks.ts', line: 6 });
  expect(reaches(after)).toEqual(reaches(before));
  const fresh = await openFolder(map.root, { db: ':memory:' });
  expect(withoutTime(after)).toEqual(withoutTime(await fresh.outcomes.graph()));
});

test('the command line and the MCP server', async () => {
  const root = makeProject(GARDEN);
  const run = (...flags: string[]) => runCli(root, ['outcomes', ...flags]).stdout;
  expect(run()).toContain('\nAuthentication: 2 required, 1 optional, 1 none, 1 unknown;');
  const open = run('--auth', 'none', '--auth', 'optional', '--category', 'data_mutation');
  expect(open).toMatchInlineSnapshot(`
    "A stranger reaches (1 route)
      POST /letters  none  app.ts:25  INSERT letters

    Behind a check (1 route)
      GET /news  optional  app.ts:18  UPDATE readers

    Not listed: 1 route that could not be judged; add --auth unknown.
    "
  `);
  expect(run('--stranger')).toMatchInlineSnapshot(`
    "A stranger reaches (3 routes)
      POST /keys     required  app.ts:10  INSERT visits
      GET /news      optional  app.ts:18  only a response
      POST /letters  none      app.ts:25  INSERT letters

    A stranger may reach (1 route)
      DELETE /weeds  unknown  app.ts:29  DELETE weeds

    Why
      unknown  1 route  checks.ts:10  depends on process.env.CHECKS_OFF, which is a setting
    "
  `);
  expect(run('--auth', 'required')).toMatchInlineSnapshot(`
    "EP-001  POST /plots  required  app.ts:6   writes plots; responds
    EP-002  POST /keys   required  app.ts:10  writes visits, keys; responds

    Why
      required  1 route  checks.ts:4  answers 401, since there is no authorization header
      required  1 route  app.ts:13  answers 401, since there is no authorization header

    Not listed: 1 route that could not be judged; add --auth unknown.
    "
  `);
  expect(run('--entry', 'POST /keys')).toMatchInlineSnapshot(`
    "POST /keys  app.ts:10
      Handler         addKey
      Authentication  required
      Refuses at      app.ts:13  answers 401, since there is no authorization header

    Writes
      INSERT visits  app.ts:11  addKey  (stranger: yes)
      INSERT keys    app.ts:15  addKey

    Responds
      res.sendStatus  app.ts:13  addKey  (stranger: yes)
      res.json        app.ts:16  addKey
    "
  `);
  expect(run('--target', 'plots')).toContain('[POST /plots, auth required]');
  expect(run('--json')).not.toContain('swordfish');
  expect(runCli(root, ['outcomes', '--auth', 'open']).stderr).toContain('There is no verdict "open"');

  const { call } = await connectMcp(root);
  const answer = await call('outcomes', { auth: ['none', 'optional'], category: 'data_mutation' });
  expect(answer.trim().split(/\s+/)).toEqual(open.trim().split(/\s+/));
  expect(await call('outcomes', { stranger: true, target: 'keys' })).toBe(
    'No route lets a stranger reach such an outcome.',
  );
});
