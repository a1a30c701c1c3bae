// The rounds, their labels, and where their work is kept.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { PROJECTS_FOLDER } from '../lib/projects.mjs';

export const WORK_FOLDER = path.resolve(process.env.DUEL_FOLDER ?? path.join(os.tmpdir(), 'duel'));
export const ARMS = ['shell', 'chain-map'];

export const labelFile = (round) => fileURLToPath(new URL(`../labels/duel/${round}.json`, import.meta.url));
export const repositoriesOf = (round) => JSON.parse(fs.readFileSync(labelFile(round), 'utf8'));

export function cloneOf(github) {
  const clone = path.join(PROJECTS_FOLDER, github.replace('/', '+'));
  if (fs.existsSync(clone)) return clone;
  throw new Error(`Clone it first, or set BENCH_PROJECTS: git clone --bare https://github.com/${github} ${clone}`);
}
