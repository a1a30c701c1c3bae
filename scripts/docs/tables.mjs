// Tables that are made from the code. A page holds one between `<!--generated:NAME-->` and `<!--end-->`.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { ROOT } from './pages.mjs';

const MARKED = /(<!--generated:(\w+)-->)[^]*?(<!--end-->)/g;
const CELL_WIDTH = 110;

const SOURCES = `
  export { UNDERSTOOD } from './src/agent/request.ts';
  export { createProgram } from './src/cli/program.ts';
  export { LIBRARY_GROUPS } from './src/frameworks/libraries/index.ts';
  export { toolsOf } from './src/mcp/server.ts';`;

/** The parts of the product that the tables describe. They are bundled because Node 20 runs no TypeScript. */
export async function loadProduct() {
  fs.mkdirSync(path.join(ROOT, '.build'), { recursive: true });
  const folder = fs.mkdtempSync(path.join(ROOT, '.build', 'docs-'));
  try {
    const outfile = path.join(folder, 'product.mjs');
    const stdin = { contents: SOURCES, resolveDir: ROOT };
    await build({ stdin, outfile, bundle: true, platform: 'node', format: 'esm', packages: 'external' });
    return await import(pathToFileURL(outfile).href);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

export function withFreshTables(text, product) {
  return text.replace(MARKED, (_, start, name, end) => {
    if (!Object.hasOwn(TABLES, name)) throw new Error(`No table is called "${name}".`);
    return [start, TABLES[name](product), end].join('\n\n');
  });
}

const TABLES = {
  commands: ({ createProgram }) =>
    layOut([
      ['Command', 'Does'],
      ...createProgram().commands.map((command) => [code(usageOf(command)), command.description()]),
    ]),
  tools: ({ toolsOf }) =>
    layOut([
      ['Tool', 'Arguments'],
      ...toolsOf(false).map(({ name, input }) => [code(name), Object.keys(input).map(code).join(', ')]),
    ]),
  libraries: ({ LIBRARY_GROUPS }) =>
    layOut([
      ['Kind', 'Built-in rules'],
      ...Object.entries(LIBRARY_GROUPS).flatMap(([group, libraries]) =>
        wrap(libraries.map(({ name }) => name).sort()).map((cell, at) => [at === 0 ? group : '', cell]),
      ),
    ]),
  requests: ({ UNDERSTOOD }) => `${wrap(UNDERSTOOD.map(code)).join(',\n')}.`,
};

function usageOf(command) {
  const names = command.registeredArguments.map((it) => (it.required ? `<${it.name()}>` : `[${it.name()}]`));
  return [command.name(), ...names].join(' ');
}

function code(text) {
  return `\`${text}\``;
}

/** Lists the names, in as many cells as that takes. */
function wrap(names) {
  const cells = [];
  for (const name of names) {
    const longer = `${cells.at(-1)}, ${name}`;
    if (cells.length > 0 && longer.length <= CELL_WIDTH) cells[cells.length - 1] = longer;
    else cells.push(name);
  }
  return cells;
}

/** Pads the cells as the formatter does, so that it finds nothing to change. */
function layOut([head, ...rows]) {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column].length)));
  const rule = widths.map((width) => '-'.repeat(width));
  const line = (row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  return [head, rule, ...rows].map(line).join('\n');
}
