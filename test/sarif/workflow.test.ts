// Runs the steps of the workflow that users copy. Git and chain-map are real; `gh` and `npm` are stand-ins.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { commitAll, git, makeRepository } from '../outcomes/diff-support.ts';
import { builtFile, runCli } from '../support/cli.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { app, MANIFEST, placeOf, validRun } from './support.ts';

const workflow = parse(fs.readFileSync(new URL('../../examples/github/chain-map.yml', import.meta.url), 'utf8'));
const { steps } = workflow.jobs.diff;
const MERGE = 'refs/pull/7/merge';
const FILLED_IN = { CHAIN_MAP_REPOSITORY: 'acme/chain-map', CHAIN_MAP_COMMIT: 'c'.repeat(40), PROJECT: 'web' };
const ORDERS = "() => pool.query('INSERT INTO orders VALUES (1)'));";

/** A repository as GitHub keeps it. The pull request drops a guard, and main has gained a route since it began. */
function pullRequest() {
  const origin = makeRepository({
    'web/package.json': MANIFEST,
    'web/app.ts': app(`app.post('/$(orders)', guard, ${ORDERS}`),
  });
  git(origin, 'checkout', '-b', 'feature');
  writeFiles(origin, { 'web/app.ts': app(`app.post('/$(orders)', ${ORDERS}`) });
  commitAll(origin);
  commitAll(origin);
  git(origin, 'checkout', 'main');
  writeFiles(origin, {
    'web/later.ts': "import express from 'express';\nexpress().get('/later', () => {}).listen(1);",
  });
  const base = commitAll(origin);
  git(origin, 'checkout', '--detach');
  git(origin, 'merge', '--no-ff', '-m', 'Merge', 'feature');
  git(origin, 'update-ref', MERGE, 'HEAD');
  return { origin, base, sha: git(origin, 'rev-parse', 'HEAD') };
}

/** The commands of actions/checkout. */
function checkOut({ origin, sha }, folder: string, depth = 1) {
  fs.mkdirSync(folder, { recursive: true });
  git(folder, 'init');
  git(folder, 'remote', 'add', 'origin', pathToFileURL(origin).href);
  git(
    folder,
    '-c',
    'protocol.version=2',
    'fetch',
    '--no-tags',
    '--prune',
    `--depth=${depth}`,
    'origin',
    `+${sha}:refs/remotes/pull/7/merge`,
  );
  git(folder, 'checkout', '--force', 'refs/remotes/pull/7/merge');
  return folder;
}

function standIns(comments: object[] = []) {
  const gh = fileURLToPath(new URL('gh-stand-in.mjs', import.meta.url));
  const folder = makeProject({ 'comments.json': JSON.stringify(comments) });
  const program = (name: string, line: string) =>
    fs.writeFileSync(path.join(folder, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  program('gh', `exec node '${gh}' "$@"`);
  program('npm', `test "$*" = ci && ln -s '${path.dirname(builtFile('cli.js'))}' dist`);
  return folder;
}

/** Does what a runner does, for the few forms of expression that the workflow has. */
function runJob(pull, standIn: string, settings: object, headRepository = 'acme/shop') {
  const workspace = makeProject({ output: '', summary: '' });
  const read = (name: string) => fs.readFileSync(path.join(workspace, name), 'utf8');
  writeFiles(standIn, { 'calls.jsonl': '' });
  const context = {
    'github.token': 'token',
    'github.repository': 'acme/shop',
    'github.event.pull_request.number': '7',
    'github.event.pull_request.head.repo.full_name': headRepository,
  };
  const valueOf = (term: string) => {
    if (term.startsWith("'")) return term.slice(1, -1);
    if (term.startsWith('steps.diff.outputs.'))
      return new RegExp(`^${term.split('.')[3]}=(.*)`, 'm').exec(read('output'))?.[1];
    expect(Object.keys(context)).toContain(term);
    return context[term];
  };
  const env = {
    ...process.env,
    ...workflow.env,
    ...settings,
    PATH: [standIn, path.dirname(process.execPath), process.env.PATH].join(path.delimiter),
    STAND_IN: standIn,
    GH_TOKEN: '',
    GITHUB_REPOSITORY: 'acme/shop',
    GITHUB_REF: MERGE,
    GITHUB_SHA: pull.sha,
    GITHUB_OUTPUT: path.join(workspace, 'output'),
    GITHUB_STEP_SUMMARY: path.join(workspace, 'summary'),
  };
  let [log, failedAt] = ['', undefined];
  for (const step of steps) {
    if (step.if && new Set(step.if.split(' == ').map(valueOf)).size > 1) continue;
    if (step.uses?.startsWith('actions/checkout@')) {
      const folder = path.join(workspace, step.with.path);
      if (step.with.repository) fs.mkdirSync(folder);
      else checkOut(pull, folder, step.with['fetch-depth']);
    }
    if (!step.run) continue;
    const own = Object.entries<string>(step.env ?? {}).map(([name, value]) => [name, valueOf(value.slice(4, -3))]);
    const { status, stdout, stderr } = spawnSync('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], {
      cwd: path.join(workspace, step['working-directory'] ?? ''),
      env: { ...env, ...Object.fromEntries(own) },
      encoding: 'utf8',
    });
    log += stdout + stderr;
    if (status === 0) continue;
    failedAt = step.name;
    break;
  }
  const lines = fs.readFileSync(path.join(standIn, 'calls.jsonl'), 'utf8').split('\n').filter(Boolean);
  return { failedAt, log, summary: read('summary'), calls: lines.map((line) => JSON.parse(line)) };
}

test('no shell line holds an expression, and no checkout keeps the token', () => {
  expect(steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
  const checkouts = steps.filter(({ uses }) => uses?.startsWith('actions/checkout@'));
  expect(checkouts.map((it) => it.with['persist-credentials'])).toEqual([false, false]);
  expect([workflow.on, workflow.defaults.run.shell]).toEqual(['pull_request', 'bash']);
});

test('in the checkout of a pull request, diff finds the base, or says how to fetch it', () => {
  const pull = pullRequest();
  const diffAt = (depth: number) => runCli(path.join(checkOut(pull, makeProject({}), depth), 'web'), ['diff']);
  expect(diffAt(1)).toMatchObject({ status: 6, stderr: expect.stringContaining('`fetch-depth: 2`') });
  const { stdout } = diffAt(2);
  expect(stdout).toContain(`against ${pull.base.slice(0, 7)}.`);
  expect(stdout).toContain('Authentication dropped');
  expect(stdout).not.toContain('/later');
});

describe.skipIf(process.platform === 'win32')('the job', () => {
  // The stand-in runs the workflow's filter with jq, which GitHub's runners have.
  test.skipIf(spawnSync('jq', ['--version']).error)(
    'posts and uploads before it fails, and later updates its own comment',
    () => {
      const pull = pullRequest();
      const others = [
        { id: 0, user: { login: 'someone' }, body: '<!-- chain-map diff --> quoted' },
        { id: 1, user: { login: 'github-actions[bot]' }, body: 'Coverage' },
      ];
      const standIn = standIns(others);
      const first = runJob(pull, standIn, FILLED_IN);
      expect(first.failedAt, first.log).toBe('Fail on the check');
      expect(first.calls.map(({ call }) => call)).toEqual([
        'GET repos/acme/shop/issues/7/comments',
        'POST repos/acme/shop/issues/7/comments',
        'POST repos/acme/shop/code-scanning/sarifs',
      ]);
      expect(first.summary).toContain('**Fails the check:** `POST /$(orders)` now has no authentication');
      expect(first.summary).not.toContain('/later');
      expect(first.calls[1].fields).toEqual({ body: first.summary });
      const { sarif, ...target } = first.calls[2].fields;
      expect(target).toEqual({ commit_sha: pull.sha, ref: MERGE });
      const [result] = validRun(gunzipSync(Buffer.from(sarif, 'base64')).toString()).results;
      expect([result.level, result.ruleId, placeOf(result.locations[0])]).toEqual([
        'error',
        'authentication_dropped',
        'web/app.ts:6',
      ]);

      const second = runJob(pull, standIn, { ...FILLED_IN, CHECK: '--fail-on=entry_removed', NO_CODE_SCANNING: '1' });
      expect(second.failedAt, second.log).toBeUndefined();
      expect(second.log).toContain('::warning::The SARIF was not uploaded');
      expect(second.summary).toContain('The check passed');
      const comments = JSON.parse(fs.readFileSync(path.join(standIn, 'comments.json'), 'utf8'));
      expect(comments.map(({ body }) => body)).toEqual([...others.map(({ body }) => body), second.summary]);
    },
  );

  test('gives a fork the summary and the check, and writes nothing', () => {
    expect(runJob(pullRequest(), standIns(), FILLED_IN, 'someone/shop')).toMatchObject({
      failedAt: 'Fail on the check',
      summary: expect.stringContaining('Authentication dropped'),
      calls: [],
    });
  });

  test('stops before it builds if no source is named, and before it posts if diff gives an error', () => {
    const [pull, standIn] = [pullRequest(), standIns()];
    expect(runJob(pull, standIn, {}).failedAt).toBe('Require a source for chain-map');
    expect(runJob(pull, standIn, { ...FILLED_IN, CHECK: '--fail-on=typo' })).toMatchObject({
      failedAt: 'Compare with the target branch',
      calls: [],
    });
  });
});
