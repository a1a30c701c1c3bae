import { spawnSync } from 'node:child_process';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unifiedDiff } from '../../src/edit/diff.ts';
import { plainText } from '../../src/text/terminal.ts';
import { makeProject } from '../support/project.ts';
import { change, files, treeOf } from './faults/sample.ts';

type Change = { path: string; before: Buffer | null; after: Buffer | null; from?: string };

function expectGitToAgree(changes: Change[], folder = '') {
  const existing = changes.flatMap((it) => (it.before ? [[folder + it.path, it.before]] : []));
  const top = makeProject(Object.fromEntries(existing));
  const cwd = path.join(top, folder);
  if (folder) spawnSync('git', ['init'], { cwd: top });
  // As the command line prints it.
  const input = plainText(`${unifiedDiff(changes)}\nRename a to b.\n`);
  const { status, stderr } = spawnSync('git', ['-c', 'core.autocrlf=false', 'apply', '--whitespace=nowarn'], {
    cwd,
    input,
  });
  expect([status, String(stderr)]).toEqual([0, '']);
  const left = changes.flatMap((it) => (it.after ? [[it.path, it.after.toString('latin1')]] : []));
  expect(files(treeOf(cwd))).toEqual(Object.fromEntries(left));
}

const encoded = (file: string, encode: (text: string) => Buffer, before: string, after: string) => ({
  path: file,
  before: encode(before),
  after: encode(after),
});
const latin1 = (text: string) => Buffer.from(text, 'latin1');
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
const numbered = (word: string) => Array.from({ length: 2500 }, (_, line) => `${word} ${line}`).join('\n');

const TEXT = [
  change('crlf.ts', '\ufeffa\r\nb\r\nc\n', '\ufeffA\r\nb\r\nc\n'),
  change('no-end.ts', 'a\nb', 'a\nB'),
  change('emptied.ts', 'a\n', ''),
  change('filled.ts', '', 'a'),
  change('new/file.ts', undefined, '-- a\n++ b\n'),
  change('long.ts', numbered('old'), numbered('new')),
  encoded('far-latin1.ts', latin1, 'é\n1\n2\n3\na\n', 'é\n1\n2\n3\nA\n'),
  ...["it's [id] 万歳.ts", ...(process.platform === 'win32' ? [] : ['"q"\t\\\n.ts'])].map((it) =>
    change(it, 'a\n', 'b\n'),
  ),
];

test('git writes the very bytes, whatever the encoding, line ends and names', () => {
  expectGitToAgree([
    encoded('latin 1.ts', latin1, 'é a\n', 'é b\n'),
    encoded('le.ts', utf16, 'a\r\n', 'b\r\n'),
    encoded('be.ts', (text) => utf16(text).swap16(), 'a\n', 'b\n'),
    change('escape.ts', '\x1b[31m a\f\n', '\x1b[31m b\f\n'),
    change('new-escape.ts', undefined, '\u202e\n'),
    change('empty.ts', undefined, ''),
    ...TEXT,
  ]);
});

test('a text diff applies in a project that is a folder of a larger repository', () => {
  expectGitToAgree(TEXT, 'packages/app/');
});

test('git agrees on any bytes', () => {
  const piece = fc.constantFrom('a', 'b', '\n', '\n', '\n', '\r\n', '\r', '\\', '-', '@@', ' ', '\xc3\xa9');
  const bytes = fc.array(fc.oneof({ arbitrary: piece, weight: 60 }, fc.constantFrom('\0', '\xe9')), {
    maxLength: 25,
    size: 'max',
  });
  const pairs = fc.sample(fc.tuple(fc.option(bytes), bytes), { seed: 6, numRuns: 500 });
  expectGitToAgree(
    pairs.map(([before, after], index) => ({
      path: `f${index}`,
      before: before && latin1(before.join('')),
      after: latin1(after.join('')),
    })),
  );
});

test('git removes and moves the same files', () => {
  const moved = (from: string, to: string, before: string, after: string) => [
    change(from, before, undefined),
    { ...change(to, undefined, after), from },
  ];
  const same = moved('a b.ts', 'lib/万.ts', 'a\n', 'a\n');
  expect(unifiedDiff(same)).not.toContain('+a');
  expectGitToAgree([
    ...same,
    change('gone.ts', 'a\r\nb', undefined),
    ...moved('edited.ts', 'lib/edited.ts', 'a\nb\n', 'a\nB\n'),
    change('empty.ts', '', undefined),
    ...moved('logo.png', 'lib/logo.png', '\0\x01', '\0\x01'),
    change('kept.ts', 'a\n', 'b\n'),
    ...moved('escape.ts', 'lib/escape.ts', '\x1b a\n', '\x1b b\n'),
    change('binary.bin', '\0\x01', undefined),
  ]);
});

test('a binary patch has a readable diff above it', () => {
  expect(unifiedDiff([encoded('a.ts', utf16, 'é a\n', 'é b\n')])).toMatch(
    /^# --- a\/a.ts\n# \+\+\+ b\/a.ts\n# @@ -1,1 \+1,1 @@\n# -é a\n# \+é b\ndiff --git /,
  );
});
