// Pages Functions: the files of a `functions` folder that export `onRequest` or one of its kind for a method.
// https://developers.cloudflare.com/pages/functions/routing/
import { libraryInstance } from '../../../flow/api.ts';
import type { FlowBuilder } from '../../../flow/api.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { addBareHandler, SERVES_BARE } from '../../families/routing/bare/index.ts';
import { pinExport, placeOf } from '../../families/routing/deployed.ts';
import { addRoute, useRow } from '../../families/routing/routers.ts';
import { USES } from '../../families/routing/router-rows.ts';

const FUNCTION = /^((?:.*?\/)??)functions\/(.+)\.\w+$/;
const EXPORTS = ['', 'Get', 'Post', 'Put', 'Patch', 'Delete', 'Head', 'Options'].map((verb) => `onRequest${verb}`);
const PAGES = { protocol: 'cloudflare:pages' };
const RULE = 'cloudflare/pages';

export function preparePages(flow: FlowBuilder): void {
  const { read } = flow;
  const context = flow.object();
  flow.add(flow.writable(context, 'data'), flow.object());
  const given = flow.cell(libraryInstance('cloudflare:workers', 'EventContext'));
  flow.add(given, context);
  const supply = (path: string): void => {
    const exported = read.elements(EXPORTS.flatMap((name) => read.exported(path, name)));
    for (const closure of exported.flatMap((it) => read.closures(it))) flow.supply(closure, 0, given);
  };
  flow.onFile(({ path, isTest }) => {
    if (!isTest && FUNCTION.test(path)) flow.whenSettled(() => supply(path));
  });
}

export function scanPages(file: FileScan): void {
  const { flow } = file;
  const [, root, inside] = FUNCTION.exec(file.path) ?? [];
  if (inside === undefined) return;
  const router = `pages ${root}`;
  const path = `/${inside}`
    .replace(/\/(?:index|_middleware)$/, '')
    .replace(/\[\[.*?\]\]/, '*')
    .replaceAll(/\[(.*?)\]/g, ':$1');
  for (const name of EXPORTS) {
    // Firebase exports a function of this name, which a file may pass on.
    const steps = flow
      .flatten(flow.exported(file.path, name))
      .filter((it) => it.some((value) => value.kind !== 'library' || value.path.kind === 'result'));
    if (steps.length === 0) continue;
    file.emit(SERVES_BARE, true);
    pinExport(file, file.path, name, `Cloudflare Pages calls the export "${name}" of ${file.path}`);
    const at = { ...placeOf(file, steps.at(-1) ?? []), path, runs: PAGES };
    const conditions = steps.map(() => ({ runs: PAGES }));
    const method = name.replace('onRequest', '').toUpperCase() || undefined;
    if (inside.endsWith('_middleware')) {
      // An outer folder's runs first, and all before a route's own.
      const use = { ...at, anyOrder: true, phase: -1 / inside.split('/').length };
      for (const values of steps) file.emit(USES, { ...useRow(file, router, { ...use, values }), method });
    } else if (method) addRoute(file, router, { ...at, method, steps, conditions, rule: RULE });
    else addBareHandler(file, router, { ...at, steps, conditions, rule: RULE }, 'context');
  }
}
