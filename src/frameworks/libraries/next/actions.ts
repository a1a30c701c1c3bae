import type { Frame } from '../../../flow/core/frames.ts';
import type { Fn } from '../../../flow/core/program.ts';
import type { Value } from '../../../flow/core/values.ts';
import { authenticationOfRoute } from '../../families/routing/authentication.ts';
import { closuresOf, fieldNames, fieldValues } from '../../engine/objects.ts';
import type { Recognition } from '../../engine/recognition.ts';
import { addReturnedResponse, firstLine } from '../../families/routing/responses.ts';

export function addServerActions(cx: Recognition, hasMiddleware: boolean): void {
  const first = cx.entries.length;
  for (const { unit, frame, exports } of cx.solver.modules.values()) {
    if (unit.isTest) continue;
    for (const name of isForServer(frame.fn) ? fieldNames(exports) : []) {
      const declared = unit.facts.symbols.find((symbol) => symbol.name === name);
      addAction(cx, frame, fieldValues(exports, name).flatMap(functionsOf), declared);
    }
    for (const fn of isForServer(frame.fn) ? [] : unit.functions.filter(isForServer)) {
      addAction(cx, frame, cx.solver.closures.get(fn) ?? [], { id: fn.id, startLine: firstLine({ fn }) });
    }
  }
  // An action is posted to whichever page uses it, so middleware may or may not run first.
  for (const entry of hasMiddleware ? cx.entries.slice(first) : []) {
    if (entry.authentication === 'none') entry.authentication = 'unknown';
  }
}

function isForServer({ facts }: Fn): boolean {
  return facts.directives?.includes('use server') === true;
}

/** An action may be built by a library, as in `client.schema(…).action(fn)`. */
function functionsOf(value: Value): readonly Value[] {
  const isBuilt = value.kind === 'library' && closuresOf(value).length === 0;
  return isBuilt && value.path.kind === 'result' ? (value.path.call.args.cells[0]?.values ?? []) : [value];
}

function addAction(
  cx: Recognition,
  frame: Frame,
  values: readonly Value[],
  declared?: { id: string; startLine: number },
): void {
  const handler = cx.handler(values);
  if (!handler) return;
  cx.addEntry({
    frame,
    line: declared?.startLine ?? 1,
    category: 'http_route',
    label: `ACTION ${declared?.id ?? handler.symbol}`,
    trigger: 'server action',
    authentication: authenticationOfRoute(cx, [], values),
    handler,
    rule: 'next/action',
  });
  addReturnedResponse(cx, values, 'next/action');
}
