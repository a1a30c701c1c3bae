// How the cost of `view`, `outcomes` and `diff` grows with a chain of calls. The last length is compared with the first.
// Usage: node bench/chains.mjs [length...] [--shape outcomes|shared|entries] [--command view|outcomes|json|diff]
//
// The project is indexed first, and only the command is measured. `diff` compares with a commit that has no outcomes.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { benchmark, wholeNumber } from './lib/benchmark.mjs';
import { cliOf, git, run } from './lib/programs.mjs';
import { scratchFolder, writeFiles } from './lib/scratch.mjs';
import { chainProject } from './scale/chains.mjs';

const COMMANDS = {
  view: (out) => ['view', '--out', out],
  outcomes: (out) => ['outcomes', '--out', out],
  json: (out) => ['outcomes', '--format', 'json', '--out', out],
  diff: () => ['diff', 'HEAD'],
};
const REPORT_USAGE = `data:text/javascript,import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())));`;

await benchmark({
  projects: ['500', '5000'],
  options: { shape: { type: 'string', default: 'outcomes' }, command: { type: 'string', default: 'view' } },
  measure,
  summary: { name: 'growth', of: growth },
});

function measure(length, { build, shape, command }) {
  const [root, out] = [scratchFolder(), path.join(scratchFolder(), 'answer')];
  const files = chainProject(shape, wholeNumber('The length', length));
  const [node, cli] = cliOf(build);
  if (command === 'diff') commitWithoutOutcomes(root, files);
  writeFiles(root, files);
  // The first `diff` indexes the commit.
  run([node, cli, ...(command === 'diff' ? COMMANDS.diff() : ['index'])], root);
  const args = ['--import', REPORT_USAGE, cli, ...COMMANDS[command](out)];
  const { status, stdout, stderr } = spawnSync(node, args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 29 });
  if (status !== 0) throw new Error(`${command} failed: ${stderr.slice(-500)}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split('\n').at(-1));
  const bytes = command === 'diff' ? Buffer.byteLength(stdout) : fs.statSync(out).size;
  return { cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024, kilobytes: bytes / 1000 };
}

function commitWithoutOutcomes(root, files) {
  const texts = Object.entries(files).map(([file, text]) => [file, text.replaceAll(/pool\.query\(.*?\);/g, '')]);
  writeFiles(root, Object.fromEntries(texts));
  git(root, 'init', '--quiet');
  git(root, 'add', '.');
  git(root, '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', 'commit', '--quiet', '-m', 'Base');
}

function growth(rows) {
  const ratio = (name) => rows.at(-1)[name] / rows[0][name];
  return { time: ratio('cpuSeconds'), memory: ratio('megabytes'), size: ratio('kilobytes') };
}
