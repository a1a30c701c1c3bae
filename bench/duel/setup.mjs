// Lays out one arm of a round: the checkouts, the tasks without their answers, the players' command and instructions.
import fs from 'node:fs';
import path from 'node:path';
import { cliOf, git, run } from '../lib/programs.mjs';
import { writeFiles } from '../lib/scratch.mjs';
import { chainMapTools, instructionsOf, SHELL_TOOLS } from './instructions.mjs';
import { messageOf } from './message.mjs';
import { cloneOf, repositoriesOf, WORK_FOLDER } from './rounds.mjs';

/** They are large, and no task needs them. */
const ASSETS = ['png', 'jpg', 'gif', 'mp4', 'mov', 'ttf', 'woff2'];

/** Returns the file of instructions. */
export async function setUp(round, arm, build) {
  const folder = path.join(WORK_FOLDER, round, arm);
  const repositories = repositoriesOf(round);
  if (repositories.some(({ name }) => fs.existsSync(path.join(folder, name, 'log.jsonl')))) {
    throw new Error(`Play has begun in ${folder}. Move that folder away to start again.`);
  }
  const checkouts = repositories.map((repository) => layOut(path.join(folder, repository.name), repository));
  const duel = path.join(WORK_FOLDER, 'duel');
  fs.copyFileSync(new URL('play.mjs', import.meta.url), `${duel}.mjs`);
  writeLauncher(duel, [process.execPath, `${duel}.mjs`]);
  if (arm === 'chain-map') {
    writeLauncher(path.join(folder, 'bin/chain-map'), cliOf(build));
    for (const checkout of checkouts) run([...cliOf(build), 'index'], checkout);
  }
  const tools = arm === 'chain-map' ? await chainMapTools(build, checkouts[0]) : SHELL_TOOLS;
  const file = path.join(WORK_FOLDER, `${round}-${arm}.md`);
  fs.writeFileSync(file, instructionsOf(`${duel} ${round} ${arm}`, tools));
  return file;
}

/** The checkout borrows the clone's objects and none of its refs, so its history ends at the base. */
function layOut(folder, { github, base, tasks }) {
  const clone = cloneOf(github);
  const checkout = path.join(folder, 'checkout');
  fs.mkdirSync(checkout, { recursive: true });
  git(checkout, 'init', '--quiet');
  writeFiles(folder, {
    'checkout/.git/objects/info/alternates': `${git(clone, 'rev-parse', '--absolute-git-dir')}/objects\n`,
    'tasks.json': JSON.stringify(tasks.map(({ id, commit }) => ({ id, text: messageOf(clone, commit) }))),
  });
  git(checkout, 'sparse-checkout', 'set', '--no-cone', '/*', ...ASSETS.map((ending) => `!*.${ending}`));
  git(checkout, 'checkout', '--quiet', '--force', '--detach', base);
  return checkout;
}

function writeLauncher(file, command) {
  const words = command.map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `#!/bin/sh\nexec ${words.join(' ')} "$@"\n`, { mode: 0o755 });
}
