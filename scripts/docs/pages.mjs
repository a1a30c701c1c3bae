// The manual's pages.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Each page's path from the repository's root, and its text. */
export function readPages() {
  const inDocs = fs.readdirSync(path.join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
  return ['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', ...inDocs.map((name) => `docs/${name}`)].map((file) => ({
    file,
    text: fs.readFileSync(path.join(ROOT, file), 'utf8').replaceAll('\r\n', '\n'),
  }));
}
