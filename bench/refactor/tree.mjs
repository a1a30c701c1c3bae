// A project's files as a map from path to text. One character stands for each byte, so comparing texts compares bytes.
import fs from 'node:fs';
import path from 'node:path';

const NOT_THE_PROJECTS = new Set(['.git', '.chain-map', 'node_modules']);

export function readTree(root, folder = '', tree = new Map()) {
  for (const entry of fs.readdirSync(path.join(root, folder), { withFileTypes: true })) {
    const file = path.posix.join(folder, entry.name);
    if (NOT_THE_PROJECTS.has(file)) continue;
    if (entry.isDirectory()) readTree(root, file, tree);
    else if (entry.isFile()) tree.set(file, fs.readFileSync(path.join(root, file), 'latin1'));
  }
  return tree;
}

export function differingFiles(one, other) {
  return [...new Set([...one.keys(), ...other.keys()])].filter((file) => one.get(file) !== other.get(file));
}

export function writeTree(root, tree) {
  for (const file of differingFiles(readTree(root), tree)) {
    const target = path.join(root, file);
    if (tree.has(file)) {
      fs.mkdirSync(path.dirname(target), { recursive: true });
      fs.writeFileSync(target, tree.get(file), 'latin1');
    } else {
      fs.rmSync(target);
      removeIfEmpty(path.dirname(target));
    }
  }
}

function removeIfEmpty(folder) {
  if (fs.readdirSync(folder).length > 0) return;
  fs.rmdirSync(folder);
  removeIfEmpty(path.dirname(folder));
}

/** What `items` holds more often than `others`. */
export function extra(items, others) {
  const counts = new Map();
  for (const it of others) counts.set(it, (counts.get(it) ?? 0) + 1);
  return items.filter((it) => counts.set(it, (counts.get(it) ?? 0) - 1).get(it) < 0);
}
