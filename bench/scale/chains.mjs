// Express servers whose routes lead into one long chain of calls.
const LINKS_PER_FILE = 100;

/** For each shape: which links write to a table, and the links at which routes enter. */
export const CHAIN_SHAPES = {
  // One route, and an outcome at every link.
  outcomes: () => ({ writes: () => true, entrances: [0] }),
  // A route for every tenth link, all of which enter at the head.
  shared: (length) => ({ writes: (link) => link === length - 1, entrances: Array(length / 10).fill(0) }),
  // A route at every link.
  entries: (length) => ({ writes: (link) => link === length - 1, entrances: Array.from({ length }, (_, at) => at) }),
};

/** The files of a project, by path. `length` is a multiple of 100. */
export function chainProject(shape, length) {
  const { writes, entrances } = CHAIN_SHAPES[shape](length);
  const files = {
    'package.json': JSON.stringify({ name: 'chain', dependencies: { express: '4', pg: '8' } }),
    'shared.ts': `import express from 'express';
import { Pool } from 'pg';
export const pool = new Pool();
export const app = express();
app.listen(3000);
`,
  };
  for (let first = 0; first < length; first += LINKS_PER_FILE) {
    const next = first + LINKS_PER_FILE;
    const lines = ["import { app, pool } from './shared';"];
    if (next < length) lines.push(`import { link${next} } from './links${next}';`);
    for (let link = first; link < next; link++) {
      const write = writes(link) ? `pool.query('DELETE FROM table${link}');` : '';
      lines.push(`export function link${link}() { ${write} ${link + 1 < length ? `link${link + 1}();` : ''} }`);
    }
    entrances.forEach((link, route) => {
      if (link >= first && link < next) lines.push(`app.post('/route${route}', () => link${link}());`);
    });
    files[`links${first}.ts`] = `${lines.join('\n')}\n`;
  }
  return files;
}
