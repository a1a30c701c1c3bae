import fs from 'node:fs';
import path from 'node:path';

export const BEFORE = {
  'a.txt': 'one\r\n',
  'lib/': '',
  'lib/b.txt': 'two',
  'old/': '',
  'old/d.txt': 'gone',
  'z.txt': 'three\n',
};
export const AFTER = {
  'a.txt': 'ONE\r\n',
  'lib/': '',
  'lib/b.txt': 'TWO',
  'new/': '',
  'new/deep/': '',
  'new/deep/c.txt': 'made\n',
  'z.txt': 'THREE\n',
};

export const files = (tree: Record<string, string>) =>
  Object.fromEntries(Object.entries(tree).filter(([name]) => !name.endsWith('/')));

export const change = (file: string, before: string | undefined, after: string | undefined) => ({
  path: file,
  before: before === undefined ? null : Buffer.from(before),
  after: after === undefined ? null : Buffer.from(after),
});

export const CHANGES = Object.keys(files({ ...BEFORE, ...AFTER }))
  .sort()
  .map((file) => change(file, files(BEFORE)[file], files(AFTER)[file]));

/** Every file and folder, so that anything left behind shows. One character is one byte. */
export function treeOf(root: string, under = ''): Record<string, string> {
  const tree: Record<string, string> = {};
  for (const item of fs.readdirSync(path.join(root, under), { withFileTypes: true })) {
    const name = under + item.name;
    if (name === '.chain-map' || name === '.git') continue;
    if (item.isDirectory()) Object.assign(tree, { [`${name}/`]: '' }, treeOf(root, `${name}/`));
    else tree[name] = item.isSymbolicLink() ? '(link)' : fs.readFileSync(path.join(root, name), 'latin1');
  }
  return tree;
}
