import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { expectMove, manifest, move, remove, sideOf, treeOf } from './move-files-support.ts';
import { open, verdicts } from './operations-support.ts';

describe('moving files', () => {
  it('follows every way in which an ES module names a file, and git applies the same', async () => {
    const files = {
      'package.json': `{ "private": true, "type": "module", "imports": { "#oven": "./«oven|hot/stove».js" }, "scripts": { "bake": "node «oven|hot/stove».js" } }`,
      'main.js': `\uFEFFimport { heat } from './«oven|hot/stove».js';\r\nimport '#oven';\r\nexport * from "./«oven|hot/stove».js";\r
/** @type {import('./«oven|hot/stove».js').heat} */\r
const later = (await import(\`./«oven|hot/stove».js\`)).heat;\r
const url = await import(new URL('«oven|hot/stove».js', import.meta.url));\r
console.log(heat(), later(), url.heat(), 'oven');\r\n`,
      '«oven|hot/stove».js': `import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { unit } from '«./units|../lib/units»/index.js';
const here = path.dirname(fileURLToPath(import.meta.url));
const data = path.join(here, «|'..', »'data', 'deep');
const read = (file) => fs.readFileSync(file, 'utf8');
const { word } = await import(\`«.|..»/words/\${unit}.js\`);
export const heat = () =>
  [word, read(path.join(data, 'a.txt')), read(\`\${here}/«|../»data/deep/a.txt\`), read(new URL('«.|..»/data/deep/a.txt', import.meta.url)), read('data/deep/a.txt')].join();
`,
      '«|lib/»units/index.js': `export { unit } from './unit.js';\n`,
      '«|lib/»units/unit.js': `export const unit = 'c';\n`,
      '«|lib/»units/empty.txt': '',
      'words/c.js': `export const word = 'hot';\n`,
      'data/deep/a.txt': '200',
      'README.md': 'See `oven.js`.\n',
    };
    const { map, applied } = await expectMove(
      files,
      [move('oven.js', 'hot/stove.js'), move('units', 'lib/')],
      'main.js',
    );
    expect(applied.renamed['oven.js::heat']).toBe('hot/stove.js::heat');
    expect(applied.warnings).toEqual([
      { file: 'README.md', line: 1, message: expect.stringContaining('hot/stove.js') },
    ]);
    await map.edit.rollback();
    expect(treeOf(map.root)).toEqual(sideOf(files, '$1'));
    execFileSync('git', ['init', '-q'], { cwd: map.root });
    execFileSync('git', ['-c', 'core.autocrlf=false', 'apply'], { cwd: map.root, input: applied.diff, stdio: 'pipe' });
    expect(treeOf(map.root)).toEqual(sideOf(files, '$2'));
  });

  it('keeps the habits of CommonJS, and takes declarations, mocks and snapshots along', async () => {
    await expectMove(
      {
        'package.json': `{ "name": "tax", "main": "«lib/rate|src/vat/index».js", "scripts": { "go": "node «|bin/»cli && npm run cli" }, "bin": { "tax": "./«cli|bin/cli».js" } }`,
        '«cli|bin/cli».js': `const rate = require('«./lib/rate|../src/vat»');\nconsole.log(rate, require(require.resolve('«./lib/rate|../src/vat/index».js')), require(__dirname + '/«|../»lib/table.json'));\n`,
        '«lib/rate|src/vat/index».js': `module.exports = require('«.|../../lib»/table').low;\n`,
        '«lib/rate|src/vat/index».d.ts': 'declare const rate: number;\nexport = rate;\n',
        '«lib/__mocks__/rate|src/vat/__mocks__/index».js': 'module.exports = 0;\n',
        'app.js': `require('./«|ui/»tap');\n`,
        '«|ui/»tap.ios.js': 'module.exports = 1;\n',
        '«|ui/»tap.android.js': 'module.exports = 2;\n',
        'lib/table.json': '{ "low": 7 }',
        'test/«|unit/»rate.test.js': `jest.mock('«../lib/rate|../../src/vat»');\njest.requireActual('«../lib/rate|../../src/vat»');\n`,
        'test/«|unit/»__snapshots__/rate.test.js.snap': '// saved\n',
      },
      [
        move('lib/rate.js', 'src/vat/index.js'),
        move('cli.js', 'bin/'),
        move('tap.ios.js', 'ui/'),
        move('test/rate.test.js', 'test/unit/'),
      ],
      '«cli|bin/cli».js',
    );
  });

  it('rewrites aliases, tsconfigs, built paths, components, styles and pages', async () => {
    await expectMove(
      {
        'package.json': `{ "private": true, "scripts": { "start": "node dist/«|server/»db.js" } }`,
        'tsconfig.json': `{ "compilerOptions": { "strict": true, "module": "esnext", "moduleResolution": "bundler", "outDir": "dist", "rootDir": "src",
          // "src/db.ts"
          "paths": { "@/*": ["./src/*"], "@db": ["./src/«|server/»db.ts"], "@ui/*": ["./src/«ui|view»/*"] } }, "include": ["src"] }`,
        'vite.config.ts': `export default { resolve: { alias: { '@ui': './src/«ui|view»' } }, test: { setupFiles: ['./src/«|server/»db.ts'] } };\n`,
        'index.html': '<script type="module" src="/src/«main|start».ts"></script>\n',
        'src/«main|start».ts': `/// <reference path="./«ui|view»/env.d.ts" />
import { db } from '@db';
import type { Db } from '@/«|server/»db';
import { pad } from '@ui/pad';
import Card from './«ui|view»/Card.vue';
import logo from '@/«ui|view»/logo.svg?url';
declare module './«|server/»db' { interface Db { more?: 1 } }
export const all: [Db, import('./«|server/»db').Db, ...unknown[]] = [db, db, pad, Card, logo];
`,
        'src/«|server/»db.ts': 'export interface Db { size: number }\nexport const db: Db = { size: 1 };\n',
        'src/«ui|view»/pad.ts': `export { db as pad } from '../«|server/»db';\n`,
        'src/«ui|view»/env.d.ts': `declare module '*?url';\n`,
        'src/«|parts/»tip.ts': `export const tip = { templateUrl: '«.|..»/tip.html', styleUrls: ['«./app|../css/app».scss'] };\n`,
        'src/tip.html': '<b></b>',
        'src/«ui|view»/logo.svg': '<svg/>',
        'src/«ui|view»/_colors.scss': '$a: red;',
        'src/«ui|view»/Card.vue': `<script setup lang="ts">\nimport { db } from '../«|server/»db';\n</script>\n<template><img src="@/«ui|view»/logo.svg" />{{ db }}</template>\n<style src="../«|css/»app.scss"></style>\n`,
        'src/«|css/»app.scss': `@use '«./ui|../view»/colors';\na { background: url(«ui|../view»/logo.svg#x) }\n`,
      },
      [
        move('src/db.ts', 'src/server/'),
        move('src/ui', 'src/view'),
        move('src/main.ts', 'src/start.ts'),
        move('src/app.scss', 'src/css/'),
        move('src/tip.ts', 'src/parts/'),
      ],
    );
  });

  const workspace = {
    'package.json': manifest({ workspaces: ['packages/*'] }),
    'packages/core/package.json': `{ "name": "core", "type": "module", "exports": { ".": "./src/index.js", "./sum": "./src/«|math/»sum.js", "./kit/*": "./src/kit/*.js" } }`,
    'packages/core/src/index.js': `export { sum } from './«|math/»sum.js';\n`,
    'packages/core/src/«|math/»sum.js': 'export const sum = 1;\n',
    'packages/core/src/kit/saw.js': 'export const saw = 1;\n',
    'packages/web/package.json': manifest({ name: 'web', type: 'module', dependencies: { core: '*', lodash: '4' } }),
    'packages/web/main.js': `import 'core/sum';\nimport 'core/kit/saw';\nimport '«./|core/kit/»nail«.js|»';\nimport './glue.js';\n`,
    'packages/«web|core/src/kit»/nail.js': `import { sum } from '«core/sum|../math/sum.js»';\nexport const nail = sum;\n`,
    'packages/web/glue.js': `import 'lodash';\n`,
  };

  it('goes by package names between packages, and keeps public paths', async () => {
    await expectMove(workspace, [
      move('packages/core/src/sum.js', 'packages/core/src/math/'),
      move('packages/web/nail.js', 'packages/core/src/kit'),
    ]);
    expect(
      await verdicts(
        sideOf(workspace, '$1'),
        move('packages/web/nail.js', 'packages/core/src/'),
        move('packages/web/glue.js', 'packages/core/src/kit/'),
        move('packages/core/src/kit/saw.js', 'packages/core/src/kit/axe.js'),
        move('packages/core/src/kit/saw.js', 'packages/core/src/kit/axe.js', { breaking: true }),
        move('packages/core', 'packages/base', { force: true }),
      ),
    ).toEqual([
      expect.stringContaining('Add it to "exports" in packages/core/package.json'),
      expect.stringContaining('does not list lodash'),
      expect.stringContaining('publishes this file'),
      'accepted',
      'accepted',
    ]);
  });

  it('says what a place means, and what cannot be followed', async () => {
    const answers = await verdicts(
      {
        'package.json': manifest({ dependencies: { next: '15' } }),
        'app/api/cart/route.js': 'export const GET = () => Response.json([]);\n',
        'lib/plain.js': 'export const plain = 1;\n',
        'lib/plain.test.js': `import './plain.js';\n`,
        'lib/reader.js': `export const at = (name) => require('path').join(__dirname, name);\n`,
        'lib/all/load.js': `export const jobs = import.meta.glob('../jobs/*.js');\nexport const named = 'lib/named.js';\n`,
        'lib/jobs/mail.js': 'export default 1;\n',
        'lib/named.js': 'module.exports = 1;\n',
      },
      move('app/api/cart/route.js', 'app/api/basket/route.js'),
      move('lib/plain.js', 'pages/'),
      move('lib/plain.test.js', 'lib/checks.js'),
      move('lib/reader.js', 'tools/'),
      move('lib/jobs/mail.js', 'tools/'),
      move('lib/named.js', 'lib/named.mjs'),
      move('lib/plain.js', 'lib/named.js'),
      move('lib/jobs', 'lib/tasks'),
    );
    expect(answers).toEqual([
      expect.stringContaining('GET /api/cart'),
      expect.stringContaining('would be the route /plain of next'),
      expect.stringContaining('".test"'),
      expect.stringContaining('lib/reader.js:1 __dirname'),
      expect.stringContaining('would no longer match lib/jobs/mail.js'),
      expect.stringMatching(/load.js:2 "lib\/named.js" becomes[^]*it is CommonJS/),
      expect.stringContaining('lib/named.js exists'),
      'accepted',
    ]);
  });

  it('keeps an import that the moved file would capture, and follows a new extension or case', async () => {
    await expectMove(
      {
        'package.json': manifest(),
        'main.js': `console.log(require('./cart«|/index»'), require('./«basket|cart»'), require('./«Tax|tax.cjs»'));\n`,
        'cart/index.js': 'module.exports = 1;\n',
        '«basket|cart».js': 'module.exports = 2;\n',
        '«Tax.js|tax.cjs»': 'module.exports = 3;\n',
      },
      [move('basket.js', 'cart.js'), move('Tax.js', 'tax.cjs')],
      'main.js',
    );
  });

  it('renames the tags of a component that Nuxt names by its place', async () => {
    const files = {
      'package.json': manifest({ dependencies: { nuxt: '3' } }),
      'nuxt.config.ts': 'export default defineNuxtConfig({});\n',
      'app.vue':
        '<script setup>\nconst cart = useCart();\n</script>\n<template><«|Shop»PriceTag>{{ cart }}</«|Shop»PriceTag><«|shop-»price-tag /></template>\n',
      'components/«|shop/»PriceTag.vue': '<template><b><slot /></b></template>\n',
      'composables/cart.ts': 'export const useCart = () => 1;\n',
    };
    const { map } = await expectMove(files, [move('components/PriceTag.vue', 'components/shop/')]);
    await expect(map.edit.preview(move('composables/cart.ts', 'lib/'))).rejects.toThrow(/useCart/);
    await expect(map.edit.preview(remove('composables/cart.ts'))).rejects.toThrow(/useCart/);
  });

  it.skipIf(process.platform === 'win32')('loses no ignored file, binary file or link in a folder', async () => {
    const map = await open({
      'package.json': manifest(),
      '.gitignore': '*.key\n',
      'kit/a.js': 'exports.a = 1;\n',
      'kit/my.key': 'k',
    });
    const bytes = Buffer.from([0xff, 0xfe, 0, 0xd8, 13, 10, 200]);
    fs.writeFileSync(path.join(map.root, 'kit/a.png'), bytes);
    fs.symlinkSync('../package.json', path.join(map.root, 'kit/link'));
    await expect(map.edit.preview(move('kit', 'box'))).rejects.toThrow(/kit\/link/);
    await expect(map.edit.preview(remove('kit/link'))).rejects.toThrow(/is a link/);
    await map.edit.apply(move('kit', 'box', { force: true }));
    expect(fs.readFileSync(path.join(map.root, 'box/a.png'))).toEqual(bytes);
    expect(fs.readdirSync(path.join(map.root, 'box')).sort()).toEqual(['a.js', 'a.png', 'my.key']);
    expect(fs.readdirSync(path.join(map.root, 'kit'))).toEqual(['link']);
  });
});

describe('deleting files', () => {
  it('refuses what is loaded, doubts what may be, and deletes the rest', async () => {
    const answers = await verdicts(
      {
        'package.json': JSON.stringify({ name: 'shop', exports: './api.js', scripts: { seed: 'node fill.js' } }),
        'api.js': `import './setup.js';\nexport const load = (name) => import(\`./plugins/\${name}.js\`);\n`,
        'setup.js': 'console.log(1);\n',
        'fill.js': 'console.log(2);\n',
        'plugins/tip.js': 'export default 1;\n',
        'mocked.js': 'export default 1;\n',
        'a.test.js': `vi.mock('./mocked.js');\n`,
        'env.d.ts': 'declare const BUILD: string;\n',
        'ping.js': `import './pong.js';\n`,
        'pong.js': `import './ping.js';\n`,
      },
      remove('setup.js', { force: true }),
      remove('mocked.js'),
      remove('fill.js'),
      remove('plugins/tip.js'),
      remove('env.d.ts'),
      remove('api.js'),
      remove('api.js', { breaking: true }),
      [remove('ping.js'), remove('pong.js')],
    );
    expect(answers).toEqual([
      'api.js:1 "./setup.js" loads it',
      'a.test.js:1 "./mocked.js" loads it',
      expect.stringContaining('package.json:1 "fill.js" names it'),
      expect.stringContaining('api.js:2 "./plugins/*.js" may load it'),
      expect.stringContaining('without an import'),
      expect.stringContaining('publishes this file'),
      'accepted',
      'accepted',
    ]);
  });
});
