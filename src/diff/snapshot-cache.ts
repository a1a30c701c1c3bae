// Snapshots of commits, in a folder beside the index. It only saves time, so no failure here costs an answer.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { IN_MEMORY } from '../store/database.ts';
import { originOf } from '../store/origin.ts';
import type { Snapshot } from './snapshot.ts';

const MOST_SNAPSHOTS = 8;
const MOST_BYTES = 64 * 2 ** 20;
/** With the temporary files that a killed process left. */
const OWN_FILE = /^[\da-f]{40}\.json\.gz(?:\.\d+)?$/;

export class SnapshotCache {
  readonly #folder: string | undefined;
  readonly #indexPath: string;

  constructor(indexPath: string) {
    this.#indexPath = indexPath;
    const { dir, name } = path.parse(indexPath);
    this.#folder = indexPath === IN_MEMORY ? undefined : path.join(dir, `${name}.commits`);
  }

  /** Damage shows in gzip's checksum. */
  read(key: string): Snapshot | undefined {
    if (this.#folder === undefined) return undefined;
    try {
      const file = path.join(this.#folder, this.#nameOf(key));
      const snapshot = JSON.parse(gunzipSync(fs.readFileSync(file)).toString()) as Snapshot;
      fs.utimesSync(file, new Date(), new Date());
      return snapshot;
    } catch {
      return undefined;
    }
  }

  write(key: string, snapshot: Snapshot): void {
    if (this.#folder === undefined) return;
    try {
      const file = path.join(this.#folder, this.#nameOf(key));
      fs.mkdirSync(this.#folder, { recursive: true });
      fs.writeFileSync(path.join(this.#folder, '.gitignore'), '*\n');
      fs.writeFileSync(`${file}.${process.pid}`, gzipSync(JSON.stringify(snapshot), { level: 1 }));
      fs.renameSync(`${file}.${process.pid}`, file);
      dropLeastRecent(this.#folder);
    } catch {
      // A full disk, or another process at the same work.
    }
  }

  /** A snapshot that was made elsewhere has another name, and is never read. */
  #nameOf(key: string): string {
    return `${createHash('sha1')
      .update(`${originOf(this.#indexPath)} ${key}`)
      .digest('hex')}.json.gz`;
  }
}

function dropLeastRecent(folder: string): void {
  const files = fs
    .readdirSync(folder)
    .filter((name) => OWN_FILE.test(name))
    .map((name) => ({ file: path.join(folder, name), stats: fs.statSync(path.join(folder, name)) }))
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  let bytes = 0;
  for (const [index, { file, stats }] of files.entries()) {
    bytes += stats.size;
    if (index >= MOST_SNAPSHOTS || bytes > MOST_BYTES) fs.rmSync(file, { force: true });
  }
}
