// Fails when an import breaks the rules in layers.mjs. Usage: node scripts/check-layers.mjs [source folder]
import fs from 'node:fs';
import path from 'node:path';
import { DOORS, ENTRY_POINTS, LAYERS, LAZY, OWNED_TEXT, PACKAGE_OWNERS } from './layers.mjs';

// The format check runs first, so static imports start their lines and use single quotes.
const IMPORT = /^(?:import|export) (type )?[\w\s{},*$]*?from '([^']+)'|^import '([^']+)'|\bimport\(\s*'([^']+)'/gm;

const root = process.argv[2] ?? 'src';
const files = fs
  .readdirSync(root, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.replaceAll(path.sep, '/'))
  .sort();
const texts = new Map(files.map((file) => [file, fs.readFileSync(path.join(root, file), 'utf8')]));
const importsByFile = new Map(files.map((file) => [file, readImports(file)]));

const problems = [...files.flatMap(layerProblems), ...files.flatMap(textProblems), ...eagerLoads()];
for (const problem of problems) console.error(`${problem}\n`);
console.log(`Layering: ${files.length} files, ${problems.length} problems`);
process.exitCode = problems.length > 0 || files.length === 0 ? 1 : 0;

function layerOf(file) {
  return file.includes('/') ? file.split('/')[0] : 'facade';
}

function placeOf(file, index) {
  return `${root}/${file}:${texts.get(file).slice(0, index).split('\n').length}`;
}

function readImports(file) {
  return [...texts.get(file).matchAll(IMPORT)].map(({ 1: typeOnly, 2: named, 3: bare, 4: dynamic, index }) => {
    const specifier = named ?? bare ?? dynamic;
    const isLocal = specifier.startsWith('.');
    return {
      at: placeOf(file, index),
      eager: !typeOnly && !dynamic,
      file: isLocal ? path.posix.join(path.posix.dirname(file), specifier) : undefined,
      package: isLocal ? undefined : /^(@[^/]+\/)?[^/]+/.exec(specifier)[0],
    };
  });
}

function layerProblems(file) {
  const name = layerOf(file);
  const layer = LAYERS[name];
  if (!layer) return [`${root}/${file}: ${name}/ has no place in the layering.\n  Add it to scripts/layers.mjs.`];
  const allowed = [...new Set([name, 'model', ...layer.uses])];
  return importsByFile.get(file).flatMap((found) => {
    const refuse = (what, why) => [`${found.at}: ${name}/ must not import ${what}.\n  ${why}`];
    if (found.file?.endsWith('.ts') && !allowed.includes(layerOf(found.file))) {
      return refuse(found.file, `${layer.why} It may import: ${allowed.join(', ')}.`);
    }
    const door = found.file && layerOf(found.file) !== name ? DOORS[layerOf(found.file)] : undefined;
    if (door && found.file !== door.file) return refuse(found.file, `${door.why} Import ${door.file}.`);
    if (!found.package) return [];
    const owner = PACKAGE_OWNERS[found.package] ?? name;
    if (owner !== name) return refuse(found.package, `Only ${owner}/ does, so that it can be replaced in one place.`);
    return layer.pure ? refuse(found.package, layer.why) : [];
  });
}

function textProblems(file) {
  // Comments become blanks, so that lines keep their numbers.
  const code = texts.get(file).replace(/^ *(?:\/\/|\/?\*).*/gm, (comment) => ' '.repeat(comment.length));
  return OWNED_TEXT.filter(
    ({ within = '', only }) => file.startsWith(within) && !only.some((it) => file.startsWith(it)),
  ).flatMap(({ what, pattern, why }) =>
    [...code.matchAll(pattern)].map(({ index }) => `${placeOf(file, index)}: it must not ${what}.\n  ${why}`),
  );
}

function eagerLoads() {
  const routes = new Map(ENTRY_POINTS.map((file) => [file, [file]]));
  const problems = [];
  for (const [file, route] of routes) {
    for (const found of importsByFile.get(file) ?? []) {
      if (!found.eager) continue;
      if (found.file ? LAZY.layers.includes(layerOf(found.file)) : LAZY.packages.includes(found.package)) {
        const advice = `Use import() somewhere along ${route.join(' > ')}.`;
        problems.push(`${found.at}: every query would load ${found.file ?? found.package}.\n  ${advice}`);
      } else if (found.file && !routes.has(found.file)) {
        routes.set(found.file, [...route, found.file]);
      }
    }
  }
  return problems;
}
