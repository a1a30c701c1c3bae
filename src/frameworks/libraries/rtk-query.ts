// RTK Query. An endpoint is described once, and sent wherever its hook or its trigger is called.
// The names of its hooks are checked against @reduxjs/toolkit 2.17.0.
// The head of query-hooks.ts says what is not recognised.
import type { FileScan } from '../engine/file-scan.ts';
import type { Library } from '../engine/library.ts';
import type { Subject } from '../engine/matcher.ts';
import { callsResult, chainsTo, outsideCalls } from '../families/requests/chains.ts';
import type { Chain } from '../families/requests/chains.ts';
import type { Evaluator } from '../families/requests/evaluator.ts';
import type { UrlDestination } from '../families/requests/rows.ts';
import { markQuery, withBase } from '../families/requests/rules.ts';
import type { Term } from '../families/requests/terms.ts';
import { textsOf } from '../families/requests/texts.ts';
import { traceRequest } from '../families/requests/trace.ts';

const USES = [
  /^use(?!Lazy)(\w+?)(?:Infinite)?Query$/,
  /^use(\w+)Mutation\(\)\.0$/,
  /^useLazy(\w+)Query\(\)\.0$/,
  /^endpoints\.(\w+)\.(?:initiate|useQuery|use(?:Mutation|LazyQuery)\(\)\.0)$/,
];

export const rtkQuery: Library = {
  name: 'rtk-query',
  sorts: [
    { sort: 'api', path: '<@reduxjs/toolkit/query*>.createApi()' },
    { sort: 'api', path: '$api.injectEndpoints()', nested: true },
    { sort: 'api', path: '$api.enhanceEndpoints()' },
  ],
  scan: scanUses,
};

function scanUses(file: FileScan): void {
  for (const site of outsideCalls(
    file,
    (name, at) => /^use\w*Query$|^initiate$/.test(name) || callsResult(file, at, /^0$|^use\w*Query$/),
  )) {
    if (/(?:^|\.)use\w*Query$/.test(site.fact.text)) markQuery(file, site, 'rtk-query/endpoint');
    traceRequest(file, site, 'rtk-query/endpoint', (on, run) =>
      chainsTo(file, on, on.callees(run, site), 'rtk-query:api').flatMap((chain) => requestOf(on, chain)),
    );
  }
}

function requestOf(on: Evaluator, { client, steps }: Chain): UrlDestination[] {
  const written = steps
    .map((step) => (typeof step === 'string' ? `.${step}` : '()'))
    .join('')
    .slice(1);
  const name = USES.map((use) => use.exec(written)?.[1]).find(Boolean);
  if (!name) return [];
  const options = optionsOf(on, client);
  const endpoints = on.returned(on.field(options, 'endpoints'));
  const named = [...new Set([name, name.charAt(0).toLowerCase() + name.slice(1)])].flatMap((key) =>
    on.field(endpoints, key),
  );
  const query = on.returned(on.field(givenTo(on, named), 'query'));
  const urls = [...textsOf(on, query), ...textsOf(on, on.field(query, 'url', true))];
  const methods = textsOf(on, on.field(query, 'method', true));
  const bases = textsOf(on, on.field(givenTo(on, on.field(options, 'baseQuery')), 'baseUrl', true));
  // A base query of the project's own wraps one whose base is not followed.
  return [
    { methods: methods.length > 0 ? methods : ['GET'], urls: withBase(bases, urls), mayHaveBase: bases.length === 0 },
  ];
}

function givenTo(on: Evaluator, terms: Term[]): Term[] {
  return terms.flatMap((term) => (term.kind === 'made' ? on.argument(term.run, term.site, 0) : []));
}

/** Of the calls that made the API and that added to it. */
function optionsOf(on: Evaluator, api: Subject | undefined): Term[] {
  const site = api?.hit.call?.site;
  return site ? [...on.argument(on.anyRun(site.frame), site, 0), ...optionsOf(on, api?.hit.subject)] : [];
}
