// Git's form for bytes that a text diff cannot carry: the new file, deflated, in base 85.
import { deflateSync } from 'node:zlib';
import { blobIdOf } from '../workspace/git.ts';

const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const DIGITS = `0123456789${LETTERS}!#$%&()*+-;<=>?@^_\`{|}~`;
const BYTES_PER_LINE = LETTERS.length;

export function binaryPatch(before: Uint8Array | null, after: Uint8Array | null): string {
  const bytes = after ?? new Uint8Array();
  const packed = deflateSync(bytes);
  let lines = '';
  for (let at = 0; at < packed.length; at += BYTES_PER_LINE) lines += line(packed.subarray(at, at + BYTES_PER_LINE));
  return `index ${blobId(before)}..${blobId(after)}\nGIT binary patch\nliteral ${bytes.length}\n${lines}\n`;
}

/** A letter for the length, then five digits for every four bytes. */
function line(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  let text = LETTERS.charAt(bytes.length - 1);
  for (let at = 0; at < padded.length; at += 4) {
    const group = padded.readUInt32BE(at);
    for (let power = 4; power >= 0; power--) text += DIGITS.charAt(Math.floor(group / 85 ** power) % 85);
  }
  return `${text}\n`;
}

function blobId(bytes: Uint8Array | null): string {
  return bytes ? blobIdOf(bytes) : '0'.repeat(40);
}
