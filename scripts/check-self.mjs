// Runs the built chain-map on this repository, and fails on unused code or import cycles.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** The bundles start here, which only the build scripts say. */
const ENTRIES = ['src/cli/main.ts', 'src/indexing/thread/launch.ts', 'src/viewer/page/main.ts'];

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'chain-map-self-'));
try {
  const problems = [...unusedCode(), ...importCycles()];
  for (const problem of problems) console.error(problem);
  console.log(`Unused code and import cycles: ${problems.length} problems`);
  process.exitCode = problems.length > 0 ? 1 : 0;
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}

/** A script is always in doubt, since nothing imports it. In src/ a doubt fails too, as it hides what that code uses.
 * A field uses nothing, and many are read only by the library's users. */
function unusedCode() {
  const { unused, uncertain } = ask('unused', '--entry', ...ENTRIES);
  const place = ({ file, startLine, name }) => `${file}:${startLine}: ${name}`;
  return [
    ...unused.map((it) => `${place(it)} is unused.`),
    ...uncertain
      .filter(({ file, kind }) => file.startsWith('src/') && kind !== 'field')
      .map((it) => `${place(it)} has no known use: ${it.reason}.`),
  ];
}

function importCycles() {
  const { cycles } = ask('cycles', '--imports');
  return cycles.map(({ symbols }) => `These import each other: ${symbols.map(({ file }) => file).join(', ')}.`);
}

function ask(...args) {
  const flags = ['--json', '--quiet', '--project', '.', '--db', path.join(scratch, 'index.db')];
  return JSON.parse(execFileSync(process.execPath, ['dist/cli.js', ...args, ...flags], { encoding: 'utf8' }));
}
