// `npm run docs` mends a stale table or output. scripts/docs/blocks.mjs says how an example is marked.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { withoutBlocks } from '../../scripts/docs/blocks.mjs';
import { runExamples } from '../../scripts/docs/examples.mjs';
import { readPages, ROOT } from '../../scripts/docs/pages.mjs';
import { Shop } from '../../scripts/docs/shop.mjs';
import { loadProduct, withFreshTables } from '../../scripts/docs/tables.mjs';
import { builtFile } from '../support/cli.ts';
import { reply, startModelServer } from '../support/model-server.ts';

/** By a field of the answer that is asked for. */
const MODEL_ANSWERS = {
  action: { action: 'Does its work.', sideEffects: [], errorConditions: [] },
  terms: { terms: ['LIFETIME'] },
  pick: { pick: ['requestPasswordReset'] },
  steps: {
    summary: 'Add a health check',
    steps: [{ op: 'create', file: 'src/health.ts', text: 'export const isHealthy = true;\n' }],
    outcomeChanges: [],
  },
};

let product: Awaited<ReturnType<typeof loadProduct>>;
let shop: Shop;

beforeAll(async () => {
  product = await loadProduct();
  shop = new Shop(path.dirname(builtFile('cli.js')));
});
afterAll(() => shop?.remove());

function anchorsOf(text: string) {
  const headings = withoutBlocks(text).matchAll(/^#+ (.*)$/gm);
  return [...headings].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w\- ]/g, '')
      .replaceAll(' ', '-'),
  );
}

function deadLinks(file: string, text: string) {
  const prose = withoutBlocks(text).replace(/`[^`\n]*`/g, '');
  const links = [...prose.matchAll(/\]\((?!https?:)([^)\s]+)\)/g)].map(([, link]) => link);
  return links.filter((link) => {
    const [target, anchor] = link.split('#');
    const linked = path.join(ROOT, target ? path.join(path.dirname(file), target) : file);
    if (!fs.existsSync(linked)) return true;
    return anchor !== undefined && !anchorsOf(fs.readFileSync(linked, 'utf8').replaceAll('\r', '')).includes(anchor);
  });
}

describe.each(readPages())('$file', ({ file, text }) => {
  test('has fresh tables and no dead link', () => {
    expect(text).toBe(withFreshTables(text, product));
    expect(deadLinks(file, text)).toEqual([]);
  });

  test('has examples that work, and shows what they print', { timeout: 300_000 }, async () => {
    const server = await startModelServer(({ body }, response) => {
      const schema = JSON.stringify(body.output_config);
      reply(response, Object.entries(MODEL_ANSWERS).findLast(([field]) => schema.includes(`"${field}"`))?.[1]);
    });
    shop.model = server.env;
    const { fresh, problems } = await runExamples(text, shop, product);
    expect(problems).toEqual([]);
    expect(text).toBe(fresh);
    expect(server.requests.length > 0).toBe(/^```\w+ model$/m.test(text));
  });
});

test('a wrong example, table or link is noticed', async () => {
  const page = (blocks: string[][]) => blocks.map(([fence, body]) => `\`\`\`${fence}\n${body}\n\`\`\`\n`).join('\n');
  const wrong = [
    ['sh', 'chain-map callers nobody'],
    ['sh', 'curl example.com'],
    ['sh skip="slow"', 'npm ci && chain-map callers sendMail --deep'],
    ['sh skip', 'npm ci'],
    ['ts', 'await map.graph.callersOf("sendMail");'],
    ['yaml', 'a: 1'],
    ['json file=chain-map.config.json', '{ "includes": ["src"] }'],
  ];
  const outdated = ['console', '$ chain-map callers sendMail\n…\n4 callers\n…'];
  const { fresh, problems } = await runExamples(page([outdated, ...wrong]), shop, product);
  expect(problems).toHaveLength(wrong.length);
  expect(fresh).toContain('3 callers');
  expect(withFreshTables('<!--generated:commands-->\n<!--end-->', product)).toContain('| `callers <symbol>`');
  const links = '[a](docs/cli.md#exit-codes) [b](docs/cli.md#exits) [c](docs/none.md)';
  expect(deadLinks('README.md', links)).toEqual(['docs/cli.md#exits', 'docs/none.md']);
});

test('a command that the manual sends its readers to has its finer points in its help', async () => {
  const { output } = await shop.runCli(['help', 'cfg']);
  expect(output).toMatch(/Examples:[^]*path_overflow/);
});
