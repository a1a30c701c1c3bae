import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatContextAsMarkdown, generateWorkingContext, reviewChain, type ProgressEvent } from '../../src/index.ts';
import { openFolder, openProject } from '../support/open.ts';

const openShop = () => openFolder(path.join(import.meta.dirname, '../../examples/shop'), { db: ':memory:' });
const names = (items: { name: string }[]) => items.map(({ name }) => name);

describe('on the example shop', () => {
  test('words find the feature, its callers and its callees, and nothing of other features', async () => {
    const context = await (await openShop()).context.build('let users reset their password');
    const shown = names(context.chain.filter((fn) => fn.source));
    expect(shown).toEqual(
      expect.arrayContaining(['resetPassword', 'requestPasswordReset', 'setPassword', 'putPassword']),
    );
    expect(context.chain.filter((fn) => fn.file.startsWith('src/orders/'))).toEqual([]);
    expect(names(context.chain)).toContain('sendMail');
    expect(shown.indexOf('putPassword')).toBeLessThan(shown.indexOf('resetPassword'));
    expect(shown.indexOf('resetPassword')).toBeLessThan(shown.indexOf('setPassword'));
  });

  test('a symbol gives its calls, the types they pass and the writer of the state they read', async () => {
    const context = await (await openShop()).context.build('placeOrder');
    expect(context.entryPoint).toEqual({
      name: 'placeOrder',
      file: 'src/orders/orders.ts',
      signature: 'placeOrder(customer: Customer, cart: CartItem[]): Promise<Order>',
      description: 'Takes the items out of stock, saves the order and announces it.',
    });
    expect(context.chain[0]?.name).toBe('placeOrder');
    expect(Object.fromEntries(context.chain.map((fn) => [fn.name, fn.reason]))).toMatchObject({
      inTransaction: 'called by placeOrder',
      reserveStock: 'called by placeOrder',
      totalCents: 'called by placeOrder',
      startSale: 'changes saleRate, which totalCents reads',
    });
    expect(names(context.declarations)).toEqual(['Mail', 'Customer', 'CartItem', 'Order', 'OrderLine', 'saleRate']);
  });

  test('no budget is exceeded, and every function is either there or counted as cut', async () => {
    const map = await openShop();
    const chain = await map.context.gather('order password mail token');
    const review = reviewChain(chain);
    fc.assert(
      fc.property(fc.integer({ min: 200, max: 3000 }), (budget) => {
        const context = generateWorkingContext(chain, review, budget);
        expect(formatContextAsMarkdown(context)).toHaveLength(context.contextSize);
        expect(context.contextSize).toBeLessThan(budget * 4);
        expect(context.chain.length + context.cut.count).toBe(chain.nodes.length + chain.untraced);
      }),
      { seed: 1 },
    );
    expect(generateWorkingContext(chain, review, 200).cut.count).toBeGreaterThan(0);
  });

  test('reports four stages, and stops at the next one when cancelled', async () => {
    const map = await openShop();
    const events: string[] = [];
    const record = ({ stage, status }: ProgressEvent) => {
      if (stage !== 'index' && status !== 'progress') events.push(`${stage} ${status}`);
    };
    await map.context.build('placeOrder', { onProgress: record });
    expect(events.splice(0)).toEqual(
      ['trace', 'review', 'revise', 'generate'].flatMap((stage) => [`${stage} started`, `${stage} completed`]),
    );

    const controller = new AbortController();
    const onProgress = (event: ProgressEvent) => {
      record(event);
      if (event.stage === 'review') controller.abort();
    };
    await expect(map.context.build('totalCents', { onProgress, signal: controller.signal })).rejects.toMatchObject({
      code: 'cancelled',
    });
    await map.close();
    expect(events).toEqual(['trace started', 'trace completed', 'review started', 'review failed']);
  });
});

test('a short chain gives a short context', async () => {
  const map = await openProject({
    'a.ts': [
      'export interface Point { x: number }',
      '/** Moves <b>far</b>. */',
      'export function move(point: Point): number {',
      '  return twice(point.x);',
      '}',
      'function twice(n: number) { return n * 2; }',
      'export function unrelated() {}',
    ].join('\r\n'),
  });
  expect(formatContextAsMarkdown(await map.context.build('move')).split('\n')).toEqual([
    '# Context: move',
    '',
    'Start at `move`.',
    '',
    '## `a.ts`',
    '3-5 `move` DO: Moves \\<b>far\\</b>.',
    '```ts',
    'export function move(point: Point): number {',
    '  return twice(point.x);',
    '}',
    '```',
    '6 `twice` — called by move.',
    '```ts',
    'function twice(n: number) { return n * 2; }',
    '```',
    '1',
    '```ts',
    'export interface Point { x: number }',
    '```',
  ]);
});

test('tasks and code of every shape', async () => {
  const map = await openProject({
    'fence.ts': 'export function fenced() {\n  return `\n\\`\\`\\`\n` + "````\u001b[2J";\n}',
    'loop.ts': 'function pong(): void { ping(); }\nexport function ping(): void { pong(); }',
    'cart.ts': 'export class Cart {\n  add() { this.total(); }\n  total() {}\n}',
    'one.ts': 'export function save() {}',
    'two.ts': 'export function save() {}',
    'long.ts': `export function lengthy() {\n${'  Math.random();\n'.repeat(400)}}`,
    'route.ts': "import router from 'router';\nrouter.post(\n  '/refunds',\n  auth(),\n  () => {},\n);",
    'cart.test.ts': 'export function zebra() {}',
  });
  const chainOf = async (task: string) => (await map.context.build(task)).chain.map(({ id }) => id);
  expect(await chainOf('ping')).toEqual(['loop.ts::ping', 'loop.ts::pong']);
  expect(await chainOf('Cart')).toEqual(['cart.ts::Cart.add', 'cart.ts::Cart.total']);
  expect(await chainOf(path.join(map.root, 'cart.ts'))).toEqual(['cart.ts::Cart.add', 'cart.ts::Cart.total']);
  expect(await chainOf('cart.ts:3')).toEqual(['cart.ts::Cart.total']);
  expect(await chainOf('save')).toEqual(['one.ts::save', 'two.ts::save']);
  expect(await chainOf('the zebra')).toEqual([]);
  expect(await map.context.build('"NEAR( * ^')).toMatchObject({ entryPoint: null, chain: [], isComplete: true });

  const markdown = formatContextAsMarkdown(await map.context.build('fenced'));
  expect(markdown).toMatch(/\n`````ts\nexport function fenced[^]*"````\\u001b\[2J";\n\}\n`````$/);

  expect((await map.context.build('route.ts:5')).declarations).toMatchObject([
    { startLine: 2, endLine: 4, source: "router.post(\n  '/refunds',\n  auth()," },
  ]);

  const [lengthy] = (await map.context.build('lengthy', { budget: 1000 })).chain;
  expect(lengthy?.source).toBeUndefined();
  expect(lengthy?.excerpt).toMatch(/^export function lengthy\(\) \{(\n {2}Math\.random\(\);)+$/);

  await expect(map.context.build('one.ts::sav')).rejects.toMatchObject({ code: 'unknown_symbol' });
  for (const options of [{ budget: 199 }, { budget: NaN }, { maxIterations: -1 }]) {
    await expect(map.context.build('ping', options)).rejects.toMatchObject({ code: 'invalid_argument' });
  }
  await expect(map.context.build(' ')).rejects.toMatchObject({ code: 'invalid_argument' });
});
