// What sends a request in any project: forms, and the `fetch` that a framework hands to its loaders.
// Forms: `action`, `formaction`, `?/name`; React Router's forms and fetchers; SvelteKit's remote forms.
// Not recognised: forms in `.html` files or strings.
import { posix } from 'node:path';
import { ObjectLiteral, OP } from '../../model/fact-fields.ts';
import { Op } from '../../model/flow-facts.ts';
import type { FileScan } from '../engine/file-scan.ts';
import type { Library } from '../engine/library.ts';
import { outsideCalls } from '../families/requests/chains.ts';
import { scanHostForms } from '../families/requests/forms.ts';
import { PROXIED } from '../families/requests/rows.ts';
import { FETCH, sendRequest } from '../families/requests/rules.ts';

const GIVEN_FETCH = /^(?:\$?fetch|(?:event|e|ctx|context)\.\$?fetch)$/;
const CONFIG = /^[\w-]+\.conf(?:ig)?\./;

export const requests: Library = {
  name: 'requests',
  always: true,
  scan(file) {
    scanHostForms(file);
    for (const site of outsideCalls(file, (_, { fact }) => GIVEN_FETCH.test(fact.text))) {
      const call = file.flow.libraryCall(site);
      const isKnown =
        file.matchesAt(call, 'fetch', '$fetch').length + file.matchesAt(call, 'ofetch', '$client').length > 0;
      if (!isKnown) sendRequest(file, site, FETCH, 'requests/given-fetch');
    }
    if (maySetUpProxy(file)) scanProxies(file);
  },
};

function maySetUpProxy({ path, project }: FileScan): boolean {
  const { dir, base } = posix.parse(path);
  return base.startsWith('setupProxy.') || (CONFIG.test(base) && (dir === '' || project.manifests.has(dir)));
}

/** Each tool has its own way to say it, so any path that such a config names may be passed on to another server. */
function scanProxies(file: FileScan): void {
  const { strings, functions } = file.unit.facts.flow;
  const keys = functions.flatMap(({ facts }) =>
    facts.flatMap((fact) => (fact[OP] === Op.Object ? fact[ObjectLiteral.names] : [])),
  );
  for (const text of [...strings, ...keys]) {
    const path = /^\^?((?:\/[\w-]+)+)/.exec(text)?.[1];
    if (path) file.emit(PROXIED, path);
  }
}
