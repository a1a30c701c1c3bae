import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { openFolder } from '../support/open.ts';
import { writeFiles } from '../support/project.ts';
import { CHECKS, GARDEN, ROUTES } from './access-support.ts';
import { linesOf, makeRepository } from './diff-support.ts';

const KEY_CHECK = `  if (!req.headers.authorization) {
    return res.sendStatus(401);
  }
`;
const ADD_KEY = "  await db.query('INSERT INTO keys VALUES (1)');\n";
const withRoute = (route: string) => ROUTES.replace('app.listen', `${route}\napp.listen`);
const SOW = "async function sow(req, res) {\n await db.query('INSERT INTO seeds VALUES (1)');\n res.json({});\n}";

async function openGarden() {
  const root = makeRepository(GARDEN);
  const map = await openFolder(root);
  const edited = async (files: Record<string, string>, check: string[] | true = true) => {
    writeFiles(root, { 'app.ts': ROUTES, 'checks.ts': CHECKS, ...files });
    const diff = await map.outcomes.diff({ check });
    const lines = linesOf(diff);
    return { diff, lines, failures: diff.check?.failures.map((index) => lines[index]) };
  };
  return { root, edited };
}

test('a lost proof fails the check, and names its line', async () => {
  const { root, edited } = await openGarden();
  const inverted = { 'app.ts': ROUTES.replace('if (!req.headers.authorization)', 'if (req.headers.authorization)') };
  const { diff, failures } = await edited(inverted);
  expect(failures).toEqual(['authentication_dropped POST /keys: required to optional']);
  expect(diff.changes[0]).toMatchObject({
    evidenceBefore: [{ kind: 'refuses', file: 'app.ts', line: 13 }],
    exposed: [{ label: 'INSERT keys', line: 15, stranger: 'yes' }],
  });
  const { status, stdout } = runCli(root, ['diff', 'HEAD', '--check']);
  expect(status).toBe(5);
  expect(stdout.split('\n').slice(2, 7).join('\n')).toMatchInlineSnapshot(`
    "Authentication dropped
      FAIL POST /keys now has optional authentication (it was required)  app.ts:10
        passes at app.ts:12: goes on, though there is no authorization header
        the base refused at app.ts:13: answers 401, since there is no authorization header
        a stranger can now write keys (INSERT)"
  `);
  expect((await edited(inverted, ['outcome_exposed:data_mutation'])).failures).toEqual(failures);
  expect((await edited(inverted, ['outcome_exposed:file_write'])).failures).toEqual([]);

  const exempt = CHECKS.replace('next) {\n', 'next) {\n  if (process.env.DEMO) return next();\n');
  expect((await edited({ 'checks.ts': exempt })).failures).toEqual([
    'authentication_dropped POST /plots: required to unknown',
  ]);
  expect((await edited({ 'app.ts': ROUTES.replace("'/weeds', unlessOff,", "'/weeds',") })).failures).toEqual([
    'authentication_dropped DELETE /weeds: unknown to none',
  ]);
});

test('a write that a stranger newly reaches fails the check, though no verdict changed', async () => {
  const { edited } = await openGarden();
  const failures = async (code: string) => (await edited({ 'app.ts': code })).failures;
  expect(await failures(ROUTES.replace(KEY_CHECK + ADD_KEY, ADD_KEY + KEY_CHECK))).toEqual([
    'outcome_exposed POST /keys: INSERT keys through addKey',
  ]);
  expect(await failures(ROUTES.replace('if (token)', 'if (!token)'))).toEqual([
    'outcome_exposed GET /news: UPDATE readers through news',
  ]);
  const also = (table: string) =>
    ROUTES.replace(`INTO ${table} VALUES (1)');`, "$&\n  await db.query('DELETE FROM drafts');");
  expect(await failures(also('letters'))).toEqual(['outcome_gained POST /letters: DELETE drafts through addLetter']);
  expect(await failures(also('keys'))).toEqual([]);
  expect(await failures(withRoute(`app.post('/seeds', ${SOW});`))).toEqual([
    'entry_added POST /seeds: INSERT seeds, res.json',
  ]);
  expect(await failures(withRoute(`app.post('/seeds', signedIn, ${SOW});`))).toEqual([]);
  expect(await failures(withRoute("app.get('/seeds', (req, res) => res.json({}));"))).toEqual([]);
});

test('one of two like writes is told from the other', async () => {
  const twice = ROUTES.replace('INTO keys', 'INTO visits');
  const root = makeRepository({ ...GARDEN, 'app.ts': twice });
  const second = ADD_KEY.replace('keys', 'visits');
  writeFiles(root, { 'app.ts': twice.replace(KEY_CHECK + second, second + KEY_CHECK) });
  expect(linesOf(await (await openFolder(root)).outcomes.diff())).toEqual([
    'outcome_exposed POST /keys: INSERT visits through addKey',
  ]);
});

test('moving a check is no change, and a change to what an unknown route hangs on is not judged', async () => {
  const { edited } = await openGarden();
  const helper = 'function hasToken(req) {\n  return Boolean(req.headers.authorization);\n}\n';
  const moved = await edited({
    'app.ts': `\n\n${ROUTES.replace('if (!req.headers.authorization)', 'if (!hasToken(req))')}${helper}`,
    'checks.ts': `\n${CHECKS.replaceAll('if (!req.headers.authorization)', 'if (!hasToken(req))')}${helper}`,
  });
  expect(moved.lines).toEqual([]);
  for (const condition of ['!process.env.CHECKS_OFF', 'process.env.NODE_ENV']) {
    const { diff } = await edited({ 'checks.ts': CHECKS.replace('process.env.CHECKS_OFF', condition) });
    expect(diff.changes).toMatchObject([
      { kind: 'not_judged', routes: ['DELETE /weeds'], why: { file: 'checks.ts', line: 10 } },
    ]);
    expect(diff.check?.failures).toEqual([0]);
  }
});

test('a route that only crashes for a stranger says so, and has lost its proof', async () => {
  const routes = (guard: string) =>
    withRoute(`app.get('/own', ${guard}(req, res) => res.json(req.user.id));
app.get('/passed', ${guard}(req, res, next) => { try { res.json(req.user.id); } catch (error) { next(error); } });
app.get('/fails', ${guard}(req, res) => { try { res.json(req.user.id); } catch { res.sendStatus(500); } });
app.get('/meant', ${guard}(req, res) => { try { res.json(req.user.id); } catch { res.sendStatus(401); } });
app.use((error, req, res, next) => res.status(error.status ?? 500).json({}));`);
  const root = makeRepository({ ...GARDEN, 'app.ts': routes('signedIn, ') });
  writeFiles(root, { 'app.ts': routes('') });
  const diff = await (await openFolder(root)).outcomes.diff({ check: true });
  const lines = linesOf(diff);
  expect(diff.check?.failures.map((index) => lines[index]).toSorted()).toEqual(
    ['fails', 'own', 'passed'].map((name) => `authentication_dropped GET /${name}: required to required`),
  );
  const { stdout } = runCli(root, ['diff', 'HEAD']);
  expect(stdout).toContain('GET /own now crashes for a stranger, where a check refused');
  expect(stdout).toContain('crashes on reading id, since nothing has set user');
});
