import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { expectMove, manifest, move, remove, sideOf, treeOf } from './move-files-support.ts';
import { open, verdicts } from './operations-support.ts';

const says = (text: string) => expect.stringContaining(text);

describe('what a place means', () => {
  it('keeps ignored files ignored', async () => {
    const files = {
      'package.json': manifest(),
      '.gitignore':
        '# kit/old\r\n/«kit|box»/*.local\r\n«kit|box»/later/\r\n!«kit|box»/a.local\r\nkitchen/a\r\nvault/\r\n',
      '«kit|box»/.gitignore': '/own.txt\n',
      '«kit|box»/own.txt': 'a',
      '«kit|box»/db.local': 'b',
      'vault/.env': 'KEY=1\n',
      'plain.js': 'exports.a = 1;\n',
    };
    await expectMove(files, [move('kit', 'box')]);
    expect(
      await verdicts(
        sideOf(files, '$1'),
        move('vault', 'safe', { force: true }),
        move('kit/own.txt', 'kit/deep/er/', { force: true }),
        move('kit/own.txt', 'own.txt', { force: true }),
        move('plain.js', 'vault/'),
        remove('kit/.gitignore'),
        remove('vault/.env', { force: true }),
      ),
    ).toEqual([
      says('would not leave out safe/.env'),
      'accepted',
      says('would not leave out own.txt'),
      says('would leave out vault/plain.js'),
      says('no longer be left out'),
      says('may hold secrets'),
    ]);
  });

  it("asks the frameworks' rules, with the folders that their configs give", async () => {
    const code = 'export const a = 1;\n';
    expect(
      await verdicts(
        {
          'package.json': manifest({ workspaces: ['*'] }),
          'kit/package.json': manifest({ name: 'kit', type: 'module', devDependencies: { '@sveltejs/kit': '2' } }),
          'kit/svelte.config.js': `export default { kit: { files: { routes: 'src/views' } } };\n`,
          'kit/src/views/cart/+server.js': 'export const GET = () => new Response();\n',
          'kit/src/lib/a.js': code,
          'nu/package.json': manifest({ name: 'nu', dependencies: { nuxt: '3' } }),
          'nu/nuxt.config.ts': `export default defineNuxtConfig({ serverDir: 'back' });\n`,
          'nu/lib/a.ts': code,
          'rr/package.json': manifest({ name: 'rr', devDependencies: { '@react-router/dev': '7' } }),
          'rr/app/root.tsx': 'export default () => null;\n',
          'rr/app/routes.ts': `import { route } from '@react-router/dev/routes';\nexport default [route('tea', 'shop/tea.tsx')];\n`,
          'rr/app/shop/tea.tsx': 'export const loader = () => 1;\n',
          'rr/app/a.ts': code,
        },
        move('kit/src/lib/a.js', 'kit/src/views/tea/+server.js'),
        move('kit/src/lib/a.js', 'kit/src/views/tea/'),
        move('kit/src/views/cart/+server.js', 'kit/src/views/cart/+server.ts'),
        move('kit/src/views/cart', 'kit/src/views/basket'),
        move('nu/lib/a.ts', 'nu/back/api/'),
        move('rr/app/shop/tea.tsx', 'rr/app/'),
        move('rr/app/a.ts', 'rr/app/routes/'),
      ),
    ).toEqual([
      says('would be the route /tea of sveltekit'),
      'accepted',
      'accepted',
      says('GET /cart'),
      says('would be the route /api/a of nuxt'),
      says('GET /tea'),
      says('would be a route'),
    ]);
  });

  it('moves a module that is handed out whole, and an index whose folder a script names', async () => {
    await expectMove(
      {
        'package.json': manifest({ type: 'module', main: 'index.js', scripts: { make: 'generate -o ./api' } }),
        'index.js': `export * as checks from './«|lib/»checks.js';\nimport './«api|lib»/index.js';\n`,
        '«|lib/»checks.js': 'export const isOne = (it) => it === 1;\n',
        '«api|lib»/index.js': 'export const url = 1;\n',
        'api/made.js': 'export {};\n',
      },
      [move('checks.js', 'lib/'), move('api/index.js', 'lib/')],
    );
  });

  it('follows workers, new extensions, and the markup of Svelte and Astro', async () => {
    await expectMove(
      {
        'package.json': manifest({ type: 'module' }),
        'tsconfig.json': '{ "compilerOptions": { "allowJs": true, "module": "preserve", "jsx": "preserve" } }',
        'main.ts': `import './sum.js';\nimport './view';\nnew Worker(new URL('./«a|b»/job.js', import.meta.url));\n`,
        'sum.«js|ts»': 'export const sum = 1;\n',
        'view.«ts|tsx»': 'export const view = 1;\n',
        '«a|b»/job.js': 'export {};\n',
        '«a|b»/logo.svg': '<svg/>',
        '«a|b»/look.css': 'a {}',
        '«a|b»/Tip.svelte': '<b>tip</b>\n',
        'App.svelte': `<script>\nimport Tip from './«a|b»/Tip.svelte';\n</script>\n<Tip />\n{#await import('./«a|b»/job.js')}wait{/await}\n<enhanced:img src="./«a|b»/logo.svg" />\n<style>@import './«a|b»/look.css';</style>\n`,
        'Page.astro': `---\nimport Tip from './«a|b»/Tip.svelte';\nconst all = await Astro.glob('./«a|b»/*.js');\n---\n<Tip />{all}\n<script>\nimport './«a|b»/job.js';\n</script>\n<script src="./«a|b»/job.js"></script>\n`,
      },
      [move('a', 'b'), move('sum.js', 'sum.ts'), move('view.ts', 'view.tsx')],
    );
  });

  it.skipIf(process.platform === 'win32')('swaps and chains files with their permissions, and undoes it', async () => {
    const files = {
      'package.json': manifest(),
      'main.js': `console.log(require('./«a|b»'), require('./«b|a»'));\n`,
      '«a|b».js': 'module.exports = 1;\n',
      '«b|a».js': `module.exports = require('./«a|b»') + 1;\n`,
    };
    const swap = [move('a.js', 't.js'), move('b.js', 'a.js'), move('t.js', 'b.js')];
    const { map } = await expectMove(files, swap, 'main.js');
    await map.edit.rollback();
    expect(treeOf(map.root)).toEqual(sideOf(files, '$1'));
    fs.chmodSync(path.join(map.root, 'a.js'), 0o600);
    await expect(map.edit.preview(swap)).rejects.toThrow(/permissions/);
    await map.edit.apply([move('a.js', 'c.js'), { op: 'create', file: 'a.js', text: '' }], { behaviour: false });
    expect(fs.statSync(path.join(map.root, 'c.js')).mode & 0o777).toBe(0o600);
  });

  it.skipIf(process.platform === 'win32')('doubts a link to the folder', async () => {
    const map = await open({ 'package.json': manifest(), 'kit/a.js': 'exports.a = 1;\n' });
    fs.symlinkSync('kit', path.join(map.root, 'current'));
    await expect(map.edit.preview(move('kit', 'box'))).rejects.toThrow(/link to kit would lead nowhere/);
  });
});
