// Server functions, which the browser calls by a URL of the framework's own.
import { chainOf, givenTo } from '../../engine/call-chains.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { methodsOf } from '../../engine/names/members.ts';
import { addAction } from '../../families/file-routes/actions.ts';
import { addMount, addUse } from '../../families/routing/routers.ts';
import { globalMiddleware, middlewareSteps, NAME, VALIDATORS } from './chains.ts';

/** `application` is the router whose middleware runs for every request. */
export function scanFunctions(file: FileScan, application: string): void {
  const { flow, module, unit } = file;
  const router = `${application} functions`;
  const at = { frame: module.frame, line: 1, path: '' };
  for (const values of middlewareSteps(flow, globalMiddleware(flow, file.path, 'function')))
    addUse(file, router, { ...at, values, anyOrder: true, library: NAME });
  const matches = file.calls(NAME, '$function.handler');
  if (matches.length > 0) addMount(file, application, router, at, true);
  for (const { call, frame, line } of matches) {
    const chain = chainOf(flow, call.result);
    const own = givenTo(chain, 'handler');
    const validators = givenTo(chain, ...VALIDATORS).filter((value) => flow.closures(value).length > 0);
    const steps = [
      ...middlewareSteps(flow, givenTo(chain, 'middleware')),
      ...(validators.length > 0 ? [validators] : []),
      own,
    ];
    const protocols = steps.map((slot) => `${NAME}:${slot === validators ? 'validator' : 'function'}`);
    const [self, ...symbols] = unit.facts.symbols;
    const declared = symbols.find((it) => it.parent === self?.id && it.startLine <= line && line <= it.endLine);
    const label = `ACTION ${declared?.id ?? file.handler(own)?.symbol ?? frame.fn.id}`;
    addAction(file, router, {
      label,
      frame,
      line: declared?.startLine ?? line,
      steps,
      protocols,
      rule: `${NAME}/function`,
    });
  }
}

/** Building a route file, a middleware or a server function runs none of what it is given. Methods are found by name. */
export function scanRegistrations(file: FileScan, isRouteFile: boolean): void {
  const { flow } = file;
  for (const { call } of file.calls(NAME, ['$function.*', '$middleware.*', ...(isRouteFile ? ['$route'] : [])]))
    file.registerAll(call.site);
  for (const { call } of file.calls(NAME, [
    '$route',
    '$router.create*',
    '$serverRoute.methods',
    '$start.createAPIFileRoute()',
  ])) {
    const objects = new Set(flow.values(call.args.cells[0]));
    for (const object of objects) {
      if (object.kind !== 'object' || object.shape !== 'object' || object.frame?.fn.unit !== file.unit) continue;
      for (const { symbol } of methodsOf(flow, object)) file.pin(symbol.id, 'TanStack Router calls it by name');
      for (const part of flow.parts(object).flat()) objects.add(part);
    }
  }
}
