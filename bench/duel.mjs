// Does a model find the functions that a commit changed sooner with chain-map than with shell tools alone?
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { chooseTasks } from './duel/choose.mjs';
import { printScores, printSteps } from './duel/report.mjs';
import { ARMS, labelFile } from './duel/rounds.mjs';
import { setUp } from './duel/setup.mjs';
import { DEFAULT_BUILD } from './lib/programs.mjs';

const USAGE = `Usage: node bench/duel.mjs <command>. An arm is ${ARMS.join(' or ')}. The work is kept in $DUEL_FOLDER.
  choose <round> <owner/name>...          write a new round's labels
  setup <round> <arm> [--build <folder>]  make the checkouts, and the instructions to give each player
  score <round>...                        compare the arms
  steps <round> <arm>                     list each task's commands with the sizes of their output, and what was missed`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { build: { type: 'string', default: DEFAULT_BUILD } },
});
const [command, round, ...rest] = positionals;
const arm = ARMS.find((name) => name === rest[0]);

if (command === 'choose' && rest.length > 0) {
  fs.writeFileSync(labelFile(round), `${JSON.stringify(rest.map(chooseTasks), null, 1)}\n`);
} else if (command === 'setup' && arm) console.log(await setUp(round, arm, values.build));
else if (command === 'score' && round) printScores([round, ...rest]);
else if (command === 'steps' && arm) printSteps(round, arm);
else {
  console.error(USAGE);
  process.exitCode = 2;
}
