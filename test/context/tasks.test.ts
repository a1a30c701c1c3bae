import { expect, test } from 'vitest';
import { openProject } from '../support/open.ts';

const filler = '  Math.random();\n'.repeat(300);
const FILES = {
  'package.json': '{ "dependencies": { "express": "5", "pg": "8" } }',
  'src/cart.ts': 'export class Cart {\n  constructor() {}\n  total() {\n    return 1;\n  }\n}',
  'src/pay.ts': 'export function charge() {\n  return 2;\n}',
  'src/text.ts': "export function greet() { return '重置用户密码'; }",
  'src/big.ts': `export function big() {\n${filler}  console.log('voucher expired');\n${filler}}`,
  'src/app.ts': `import express from 'express';
    import { Pool } from 'pg';
    const pool = new Pool();
    function keep() { return pool.query('INSERT INTO order_lines VALUES (1)'); }
    function look() {}
    express().get('/things/:id', look).post('/other', keep);`,
};

test('a task may point at code in the ways that people do', async () => {
  const map = await openProject(FILES);
  const expected = {
    'TypeError: boom\n    at Cart.total (/srv/app/src/cart.ts:4:5)\n    at charge (/srv/node_modules/x/pay.js:1:1)':
      'Cart.total: in the stack trace, at line 4',
    'Error\n    at async charge (C:\\app\\dist\\pay.js:90:1)': 'charge: in the stack trace',
    'Error\n    at new Cart (/app/main.js:9000:1)': 'Cart.constructor: in the stack trace',
    '/elsewhere/src/pay.ts:2:3': 'charge: named in the task, at line 2',
    'GET /things/42 gives a "500"!': 'look: handles GET /things/:id',
    'why is `charge` slow?': 'charge: named in the task',
    order_lines: 'keep: writes order_lines',
    '密码？': 'greet: matches 密码',
  };
  const actual: Record<string, string> = {};
  for (const task of Object.keys(expected)) {
    const [first] = (await map.context.gather(task)).nodes;
    actual[task] = `${first?.name}: ${first?.reason}`;
  }
  expect(actual).toEqual(expected);
  await expect(map.context.build('word '.repeat(50_000))).rejects.toThrow('the most is 200000');

  const [big] = (await map.context.build('expired vouchers', { budget: 1000 })).chain;
  expect(big?.excerpt).toMatch(/^export function big\(\) \{\n\/\/ … line \d+:\n[^]*voucher expired/);
  expect((await map.context.build('Cart.constructor')).chain[0]?.out).toBe('Cart');
  expect(await map.search.symbols('cart', { limit: 1 })).toMatchObject({ hasMore: true });
  expect(await map.search.symbols('voucher', { limit: 1 })).not.toHaveProperty('hasMore');
});
