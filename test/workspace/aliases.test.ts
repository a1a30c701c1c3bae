import { expect, test } from 'vitest';
import { updateIndex } from '../../src/indexing/update.ts';
import { contentsOf, freshContents, openStore } from '../indexing/support.ts';
import { behaviourOf } from '../support/behaviour.ts';
import { makeProject, writeFiles } from '../support/project.ts';

const json = JSON.stringify;
const modules = (names: string) => Object.fromEntries(names.split(/\s+/).map((name) => [name, 'export const a = 1;']));
const importing = (specifiers: string) =>
  specifiers
    .split(/\s+/)
    .map((it) => `import '${it}';`)
    .join('\n');

async function indexed(files) {
  const root = makeProject(files);
  const store = openStore(root, ':memory:');
  const report = await updateIndex(store, root);
  const targets = (file: string) =>
    store.graph
      .imports(file)
      .map(({ target }) =>
        target.kind === 'file' ? target.file : target.kind === 'package' ? `<${target.name}>` : target.kind,
      );
  return { root, store, report, targets };
}

test('the aliases of each bundler hold in its own folder', async () => {
  const { targets } = await indexed({
    'vite/package.json': json({ dependencies: { lit: '3' } }),
    'vite/vite.config.ts': `import { defineConfig } from 'vite';
      import { resolve } from 'node:path';
      import { more } from './more';
      const at = (folder: string) => resolve(import.meta.dirname, folder);
      export default defineConfig(({ mode }) => {
        if (mode === 'x') process.exit(1);
        return { resolve: { alias: [
          { find: 'oven', replacement: at('kitchen/oven') },
          { find: /^%(.*)$/, replacement: '/kitchen/$1' },
          { find: 'lit', replacement: at('kitchen/sink') },
          ...more,
        ] } };
      });`,
    'vite/more.ts': `export const more = [{ find: '#tap/', replacement: new URL('./kitchen/', import.meta.url).pathname }];`,
    'vite/vitest.config.ts': `export default { resolve: { alias: { oven: './kitchen/sink', fake: './kitchen/sink' } } };`,
    'vite/main.ts': importing('oven %sink #tap/sink lit ovens fake'),
    'pack/package.json': '{}',
    'pack/build/webpack.base.js': `const path = require('path');
      module.exports = [{ resolve: { modules: ['node_modules', 'shelf'], alias: { jar$: path.join(__dirname, '..', 'shelf/jar.js') } } }];`,
    'pack/main.js': importing('jar tin oven'),
    'cli/vue.config.js': `module.exports = { chainWebpack(config) { config.resolve.alias.set('one', __dirname + '/src/1').set('two', \`\${__dirname}/src/2\`); } };`,
    'cli/main.js': importing('one two'),
    'phone/metro.config.js': `const config = require('expo/metro-config').getDefaultConfig(__dirname);
      config.resolver.extraNodeModules = { bell: require('path').resolve('parts/bell') };
      module.exports = config;`,
    'phone/.babelrc': json({
      plugins: [['module-resolver', { root: ['./parts'], alias: { '^@x/(.+)': './parts/\\1' } }]],
    }),
    'phone/main.js': importing('bell dial @x/dial'),
    'kit/package.json': json({ devDependencies: { '@sveltejs/kit': '2' } }),
    'kit/svelte.config.js': `export default { kit: { files: { lib: 'code' }, alias: { '$pots/*': 'code/pots/*' } } };`,
    'kit/src/routes/+page.ts': importing(
      '$lib/pots/clay $pots/clay $app/navigation $env/static/private ./$types $other',
    ),
    'loop/vite.config.js': `const f = () => f() + f(); const o = { f }; o.o = o; o.p = o; export default o;`,
    'loop/main.js': importing('./cafe\u0301 ./th\u00e9'),
    ...modules(`vite/kitchen/oven/index.ts vite/kitchen/sink.ts pack/shelf/jar.js pack/shelf/tin.js cli/src/1.js cli/src/2.js
      phone/parts/bell.js phone/parts/dial.js kit/code/pots/clay.ts loop/caf\u00e9.js loop/the\u0301.js`),
  });
  const sink = 'vite/kitchen/sink.ts';
  expect(targets('vite/main.ts')).toEqual(['vite/kitchen/oven/index.ts', sink, sink, '<lit>', '<ovens>', sink]);
  expect(targets('pack/main.js')).toEqual(['pack/shelf/jar.js', 'pack/shelf/tin.js', '<oven>']);
  expect(targets('cli/main.js')).toEqual(['cli/src/1.js', 'cli/src/2.js']);
  expect(targets('phone/main.js')).toEqual(['phone/parts/bell.js', 'phone/parts/dial.js', 'phone/parts/dial.js']);
  const [clay, kit] = ['kit/code/pots/clay.ts', '<@sveltejs/kit>'];
  expect(targets('kit/src/routes/+page.ts')).toEqual([clay, clay, kit, kit, kit, 'missing']);
  expect(targets('loop/main.js')).toEqual(['loop/caf\u00e9.js', 'loop/the\u0301.js']);
});

test('a change to a config, or to a file that it imports, moves the imports', async () => {
  const { root, store, targets } = await indexed({
    'vite.config.js': `import { to } from './to.js'; export default { resolve: { alias: { lamp: to } } };`,
    'to.js': `export const to = './oil';`,
    'main.js': importing('lamp'),
    ...modules('oil.js gas.js'),
  });
  expect(targets('main.js')).toEqual(['oil.js']);
  writeFiles(root, { 'to.js': `export const to = './gas.js';` });
  await updateIndex(store, root);
  expect(targets('main.js')).toEqual(['gas.js']);
  writeFiles(root, { 'vite.config.js': 'export default {};' });
  await updateIndex(store, root);
  expect(targets('main.js')).toEqual(['<lamp>']);
  expect(contentsOf(store)).toEqual(await freshContents(root));
});

test("Deno's import maps and workspaces, and pnpm's manifests in YAML", async () => {
  const { targets, report } = await indexed({
    'deno.jsonc': `{ // The whole workspace.
      "workspace": ["./mill"],
      "imports": { "grain/": "./fields/", "@std/path": "jsr:@std/path@1", "web": "npm:express@5", "rye": "./fields/rye.ts" },
      "scopes": { "./old/": { "rye": "./fields/oat.ts" } }, }`,
    'mill/deno.json': json({ name: '@farm/mill', exports: { '.': './wheel.ts' }, importMap: './map.json' }),
    'mill/map.json': json({ imports: { stone: './stone.ts' } }),
    'mill/wheel.ts': importing('stone rye'),
    'main.ts': importing('grain/oat.ts @std/path/join web npm:@scope/x@1/y https://esm.sh/zod@3?dts @farm/mill stone'),
    'old/main.ts': importing('rye'),
    'barn/package.yaml': 'name: barn\nmain: door.ts\n',
    'yard/package.json': json({ dependencies: { barn: 'workspace:*' } }),
    'yard/main.ts': importing('barn'),
    'broken/deno.json': '{ "imports": ',
    ...modules('fields/rye.ts fields/oat.ts mill/stone.ts barn/door.ts'),
  });
  expect(targets('main.ts')).toEqual([
    'fields/oat.ts',
    '<@std/path>',
    '<express>',
    '<@scope/x>',
    '<zod>',
    'mill/wheel.ts',
    '<stone>',
  ]);
  expect(targets('mill/wheel.ts')).toEqual(['mill/stone.ts', 'fields/rye.ts']);
  expect(targets('old/main.ts')).toEqual(['fields/oat.ts']);
  expect(targets('yard/main.ts')).toEqual(['barn/door.ts']);
  expect(report.warnings).toEqual([expect.stringContaining('broken/deno.json is ignored')]);
});

test("a package's rules hold under the name that an import map gives it", async () => {
  const { leads } = await behaviourOf({
    'deno.json': json({ imports: { web: 'jsr:@hono/hono@4' } }),
    'main.ts': `import { Hono } from 'web';
      import axios from 'npm:axios@1';
      new Hono().get('/tide', () => axios.post('https://sea.example/a'));`,
  });
  expect(leads['GET /tide']).toContain('external_call sea.example POST');
});
