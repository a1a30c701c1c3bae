import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { decode, type DecodedText } from './encoding.ts';
import { installedPackages } from './installs.ts';
import { isNestedTooDeeply, MAX_NESTING } from './nesting.ts';
import { systemErrorCode } from './system-error.ts';

export interface SourceText extends DecodedText {
  /** Of the bytes. */
  hash: string;
}

export interface SkippedSource {
  skipped: string;
  hash: string;
}

const MAX_MEGABYTES = 4;
const TOO_LARGE = `larger than ${MAX_MEGABYTES} MB`;
const LONG_LINE = 1000;
const CHUNK_BYTES = 1 << 16;

/** Never throws: a file that cannot be read, or is not source that a person wrote, is skipped with the reason. */
export function readSource(root: string, path: string): SourceText | SkippedSource {
  return unlessTooDeep(readIndexedSource(root, path));
}

/** What `readSource` would give for a file with these bytes. */
export function sourceOf(bytes: Buffer): SourceText | SkippedSource {
  const source = decodeSource(bytes);
  return bytes.length > MAX_MEGABYTES * 2 ** 20 ? { skipped: TOO_LARGE, hash: source.hash } : unlessTooDeep(source);
}

function unlessTooDeep(source: SourceText | SkippedSource): SourceText | SkippedSource {
  if (!('text' in source) || !isNestedTooDeeply(source.text)) return source;
  return { skipped: `nested more than ${MAX_NESTING} levels deep`, hash: source.hash };
}

/** For text that will not reach the compiler. Measuring a large file's depth would take longer than the query. */
export function readIndexedSource(root: string, path: string): SourceText | SkippedSource {
  const file = join(root, path);
  let bytes: Buffer;
  try {
    if (fs.statSync(file).size > MAX_MEGABYTES * 2 ** 20) {
      return { skipped: TOO_LARGE, hash: hashFile(root, path) };
    }
    bytes = fs.readFileSync(file);
  } catch (error) {
    return { skipped: `unreadable (${systemErrorCode(error)})`, hash: hashFile(root, path) };
  }
  return decodeSource(bytes);
}

function decodeSource(bytes: Buffer): SourceText | SkippedSource {
  const hash = createHash('sha1').update(bytes).digest('hex');
  const decoded = decode(bytes);
  if (isBinary(decoded.text)) return { skipped: 'binary', hash };
  if (isMinified(decoded.text)) return { skipped: 'minified', hash };
  return { ...decoded, hash };
}

/**
 * The hash that `readSource` gives. Never throws: the cause of a failure stands in for the hash.
 * A folder, which stamps installed dependencies, is hashed by the names and versions of the packages in it.
 */
export function hashFile(root: string, path: string): string {
  const file = join(root, path);
  try {
    if (!fs.statSync(file).isDirectory()) return hashContents(file);
    return createHash('sha1').update(installedPackages(file).join('/')).digest('hex');
  } catch (error) {
    return systemErrorCode(error);
  }
}

function hashContents(file: string): string {
  const hash = createHash('sha1');
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const descriptor = fs.openSync(file, 'r');
  try {
    for (let size = fs.readSync(descriptor, chunk); size > 0; size = fs.readSync(descriptor, chunk)) {
      hash.update(chunk.subarray(0, size));
    }
  } finally {
    fs.closeSync(descriptor);
  }
  return hash.digest('hex');
}

/** A `.ts` file may be an MPEG stream. One control character inside a string does not make a file binary. */
function isBinary(text: string): boolean {
  const length = Math.min(text.length, 4096);
  let controls = 0;
  for (let index = 0; index < length; index++) {
    const code = text.charCodeAt(index);
    if (code < 9 || (code > 13 && code < 27)) controls++;
  }
  return controls > 4 && controls > length / 100;
}

/** Mostly long lines of dense statements. A long string, table or inline source map in ordinary code is not that. */
function isMinified(text: string): boolean {
  let dense = 0;
  for (let start = 0; start < text.length;) {
    const found = text.indexOf('\n', start);
    const end = found < 0 ? text.length : found;
    if (end - start > LONG_LINE && isDenseCode(text.slice(start, end))) dense += end - start;
    start = end + 1;
  }
  return dense > text.length / 2;
}

function isDenseCode(line: string): boolean {
  const tightJoints = line.match(/\)\{\S|[)}];[a-z]|\w=>\S|\w=function\b/g)?.length ?? 0;
  return tightJoints > line.length / 500;
}
