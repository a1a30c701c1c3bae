// Judges a tree by the project's own type check and tests, against what they say of the untouched project.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { installationOf, INSTALLED_PROJECTS } from '../lib/projects.mjs';
import { extra, writeTree } from './tree.mjs';

const OFFLINE = fileURLToPath(new URL('offline.cjs', import.meta.url));
/** Long enough for a busy machine. It is there for an edit that makes a loop endless. */
const TIMEOUT_MS = 600_000;
const READERS = { jest: readJestReport, tap: readTap };

export class Judge {
  #project;
  #root;
  #baseline;

  /** `root` is still untouched. The baseline is kept with the installation, for as long as the commands are the same. */
  constructor(name, root) {
    this.#project = INSTALLED_PROJECTS[name];
    this.#root = root;
    const file = path.join(installationOf(name), 'baseline.json');
    const commands = JSON.stringify([process.version, this.#project.checks, this.#project.test]);
    if (fs.existsSync(file)) this.#baseline = JSON.parse(fs.readFileSync(file, 'utf8'));
    if (this.#baseline?.commands === commands) return;
    const { passed, total, failures } = this.#runTests();
    if (failures.length > 0 || !passed)
      throw new Error(`The tests of ${name} fail before any edit:\n${failures.join('\n')}`);
    this.#baseline = { commands, errors: this.#project.checks.map((it) => this.#typeErrors(it)), passed, total };
    fs.writeFileSync(file, JSON.stringify(this.#baseline));
  }

  /** Nothing if the tree passes. Otherwise `faultsIn(tree)` repeats only the part that failed, for a bisection. */
  failureIn(tree) {
    writeTree(this.#root, tree);
    const failure = (faults, repeat) => ({ faults, faultsIn: (other) => (writeTree(this.#root, other), repeat()) });
    for (const index of this.#project.checks.keys()) {
      const faults = this.#newErrors(index);
      if (faults.length > 0) return failure(faults, () => this.#newErrors(index));
    }
    const run = this.#runTests();
    if (this.#testFaults(run).length === 0) return undefined;
    const isNarrow = run.failedFiles.length > 0;
    const repeat = () => (isNarrow ? this.#runTests(run.failedFiles).failures : this.#testFaults(this.#runTests()));
    // Some tests measure time, and fail on a busy machine. A failure counts if it repeats.
    const faults = repeat();
    if (faults.length > 0) return failure(faults, repeat);
    const inFull = () => this.#testFaults(this.#runTests());
    const confirmed = isNarrow ? inFull() : [];
    return confirmed.length > 0 ? failure(confirmed, inFull) : undefined;
  }

  /** By code and count, since an edit moves an old error to another line or file. */
  #newErrors(index) {
    const codeOf = (error) => /error (TS\d+)/.exec(error)?.[1] ?? error;
    const [before, now] = [this.#baseline.errors[index], this.#typeErrors(this.#project.checks[index])];
    const codes = extra(now.map(codeOf), before.map(codeOf));
    return extra(now, before).filter((error) => codes.includes(codeOf(error)));
  }

  #typeErrors(check) {
    const { status, stdout, stderr } = this.#node([...check, '--pretty', 'false']);
    const errors = stdout.match(/^.*error TS\d+.*/gm) ?? [];
    return status === 0 || errors.length > 0 ? errors : [`the type check ended with ${status}: ${stderr.slice(-500)}`];
  }

  #testFaults({ passed, total, failures }) {
    const expected = this.#baseline;
    if (passed === expected.passed && total === expected.total) return failures;
    return [...failures, `${passed} of ${total} tests passed, instead of ${expected.passed} of ${expected.total}`];
  }

  #runTests(only = []) {
    const { status, stdout, stderr } = this.#node([...this.#project.test, ...only]);
    const run = READERS[this.#project.report](stdout);
    if (status !== 0 && run.failures.length === 0)
      run.failures.push(`the tests ended with ${status}: ${stderr.slice(-800)}`);
    return run;
  }

  /** Under `CI`, a snapshot that is missing fails instead of being written. */
  #node(args) {
    const env = { ...process.env, CI: '1', NO_COLOR: '1', NODE_OPTIONS: `--require ${JSON.stringify(OFFLINE)}` };
    const limits = { maxBuffer: 2 ** 28, timeout: TIMEOUT_MS };
    return spawnSync(process.execPath, args, { cwd: this.#root, env, encoding: 'utf8', ...limits });
  }
}

/** Vitest prints this format too. Files go by their own names, which a move keeps. */
function readJestReport(stdout) {
  const report = JSON.parse(/\{"num\w+":.*/.exec(stdout)?.[0] ?? '{"testResults":[]}');
  const failed = report.testResults.filter(({ status }) => status === 'failed');
  const describe = ({ name, message, assertionResults }) =>
    `${path.basename(name)}: ${message || assertionResults.flatMap((it) => it.failureMessages ?? []).join('\n')}`;
  return {
    passed: report.numPassedTests ?? 0,
    total: report.numTotalTests ?? 0,
    failures: failed.map((it) => describe(it).slice(0, 1200)),
    failedFiles: failed.map(({ name }) => path.basename(name)),
  };
}

function readTap(stdout) {
  const count = (label) => Number(new RegExp(`^# ${label} (\\d+)$`, 'm').exec(stdout)?.[1] ?? 0);
  const failures = (stdout.match(/^ *not ok [^]*?^ *\.\.\.$/gm) ?? []).map((it) => it.slice(0, 1200));
  return { passed: count('pass'), total: count('tests'), failures, failedFiles: [] };
}
