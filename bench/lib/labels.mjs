// Reads labels/<benchmark>/<project>.json. Projects that development never used are kept apart, in <benchmark>/unseen/.
import fs from 'node:fs';
import path from 'node:path';

const folderOf = (benchmark) => new URL(`../labels/${benchmark}/`, import.meta.url);

export function labelledProjects(benchmark) {
  const files = fs.existsSync(folderOf(benchmark)) ? fs.readdirSync(folderOf(benchmark)) : [];
  return files.filter((file) => file.endsWith('.json')).map((file) => path.basename(file, '.json'));
}

export function labelsOf(benchmark, project) {
  const folders = [benchmark, `${benchmark}/unseen`];
  const folder = folders.find((it) => labelledProjects(it).includes(project));
  if (!folder) throw new Error(`${project} has no labels. These do: ${folders.flatMap(labelledProjects).join(', ')}.`);
  return JSON.parse(fs.readFileSync(new URL(`${project}.json`, folderOf(folder)), 'utf8'));
}
