// Temporary folders, which go when the benchmark ends.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const made = [];
process.on('exit', () => made.forEach((it) => fs.rmSync(it, { recursive: true, force: true, maxRetries: 3 })));
const parent = scratchFolderIn(os.tmpdir());

export function scratchFolderIn(folder) {
  fs.mkdirSync(folder, { recursive: true });
  made.push(fs.realpathSync(fs.mkdtempSync(path.join(folder, 'chain-map-bench-'))));
  return made.at(-1);
}

export function scratchFolder() {
  return fs.mkdtempSync(path.join(parent, 'project-'));
}

/** `files` maps each path under `root` to its text, or to data that is saved as JSON. */
export function writeFiles(root, files) {
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), typeof content === 'string' ? content : JSON.stringify(content));
  }
}
