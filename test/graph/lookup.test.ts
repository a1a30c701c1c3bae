import path from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from '../support/open.ts';

const FILES = {
  'src/user.ts': `export class UserService {
  /** Adds a user. */
  create(name: string, admin = false): string {
    return [name].map((part) => part + admin).join('');
  }
  remove() { return [1].map((n) => n); }
}
export function create() {}
`,
  'src/admin/user.ts': 'export class AdminService {\n  remove() {}\n}\nfunction left() {} function right() {}\n',
  'src/tally.ts': 'let total = 0;\r\nexport function add(n: number): void {\r\n  total += n;\r\n}\r\n',
};

test('a selector is an id, a name, Class.method, file:line or a file', async () => {
  const map = await openProject(FILES);
  const cases = {
    'src/user.ts::UserService.create': 'src/user.ts::UserService.create',
    'UserService.create': 'src/user.ts::UserService.create',
    create: 'src/user.ts::create',
    'src/user.ts::remove': 'src/user.ts::UserService.remove',
    '.\\src\\admin\\user.ts::remove': 'src/admin/user.ts::AdminService.remove',
    'src/user.ts:3': 'src/user.ts::UserService.create',
    'src\\user.ts:5:3': 'src/user.ts::UserService.create',
    'src/user.ts:6': 'src/user.ts::UserService.remove',
    'tally.ts:3': 'src/tally.ts::add',
    [`${path.join(map.root, 'src', 'tally.ts')}:3`]: 'src/tally.ts::add',
    'src/tally.ts': 'src/tally.ts::<module>',
  };
  const resolved = await Promise.all(
    Object.keys(cases).map(async (selector) => [selector, (await map.graph.callers(selector)).symbol.id]),
  );
  expect(Object.fromEntries(resolved)).toEqual(cases);
});

test('an unknown or ambiguous selector is never guessed', async () => {
  const map = await openProject(FILES);
  const ambiguous = {
    remove: ['src/admin/user.ts::AdminService.remove', 'src/user.ts::UserService.remove'],
    'user.ts:1': ['src/admin/user.ts::AdminService', 'src/user.ts::UserService'],
    'src/admin/user.ts:4': ['src/admin/user.ts::left', 'src/admin/user.ts::right'],
  };
  for (const [selector, candidates] of Object.entries(ambiguous)) {
    await expect(map.graph.show(selector)).rejects.toMatchObject({ code: 'ambiguous_symbol', candidates });
  }
  const unknown = {
    userservice: ['src/user.ts::UserService'],
    'AdminService.remvoe': ['src/admin/user.ts::AdminService.remove'],
    'src/tally.ts:99': ['src/tally.ts::<module>'],
    'src/taly.ts': ['src/tally.ts::<module>'],
    "'; DROP TABLE symbols; --": [],
  };
  for (const [selector, suggestions] of Object.entries(unknown)) {
    await expect(map.graph.show(selector)).rejects.toMatchObject({ code: 'unknown_symbol', suggestions });
  }
});

test('find narrows by name, kind and file', async () => {
  const map = await openProject(FILES);
  const ids = async (query: Parameters<typeof map.graph.find>[0]) =>
    (await map.graph.find(query)).symbols.map((symbol) => symbol.id);
  expect(await ids({ name: 'create' })).toEqual(['src/user.ts::UserService.create', 'src/user.ts::create']);
  expect(await ids({ name: 'create', kind: 'function' })).toEqual(['src/user.ts::create']);
  expect(await ids({ kind: 'class', file: 'src\\admin\\' })).toEqual(['src/admin/user.ts::AdminService']);
  expect(await ids({ file: 'tally.ts' })).toEqual([
    'src/tally.ts::<module>',
    'src/tally.ts::total',
    'src/tally.ts::add',
  ]);
  expect(await map.graph.find({ name: 'totl' })).toEqual({ symbols: [], suggestions: ['src/tally.ts::total'] });
  await expect(map.graph.find({ file: 'taly.ts' })).rejects.toThrow('Did you mean:\n  src/tally.ts');
  await expect(map.graph.find({})).rejects.toMatchObject({ code: 'invalid_argument' });
});

test('show gives the contract, the source, and a description that says where it came from', async () => {
  const map = await openProject(FILES);
  expect((await map.graph.show('UserService.create')).description).toEqual({ text: 'Adds a user.', source: 'doc' });
  expect(await map.graph.show('add')).toEqual({
    symbol: { id: 'src/tally.ts::add', name: 'add', kind: 'function', file: 'src/tally.ts', startLine: 2, endLine: 4 },
    contract: {
      parameters: [{ name: 'n', type: 'number' }],
      returnType: 'void',
      throws: [],
      arity: { min: 1, max: 1 },
    },
    description: { text: 'changes total', source: 'static' },
    source: 'export function add(n: number): void {\n  total += n;\n}',
    incoming: { callers: [], wideSites: [], unresolved: [], outOfSight: [] },
    outgoing: { callees: [], wideSites: [], unresolved: [], libraryCalls: [] },
  });
});
