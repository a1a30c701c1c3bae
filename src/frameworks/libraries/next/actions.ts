// Functions that `'use server'` offers to the browser.
import type { FlowReader, Fn, Value } from '../../../flow/api.ts';
import { makerOf } from '../../engine/calls.ts';
import { handlerRow } from '../../engine/file-scan.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import type { HandlerRow, Join } from '../../engine/findings.ts';
import { authenticationOfRoute } from '../../families/routing/authentication.ts';
import type { HandlerEvidence } from '../../families/routing/authentication.ts';
import { handlerEvidence } from '../../families/routing/evidence.ts';
import { firstLine, respondingFrames, RETURNS, returnsOf } from '../../families/routing/responses.ts';
import { USES } from '../../families/routing/router-rows.ts';

interface Action {
  file: string;
  line: number;
  label: string;
  handler: HandlerRow;
  evidence: HandlerEvidence;
}

const ACTIONS = rowKind<Action>('next/actions');
const RULE = 'next/action';

export function scanActions(file: FileScan): void {
  const { flow, unit, module } = file;
  const add = (values: readonly Value[], declared?: { id: string; startLine: number }): void => {
    const handler = file.handler(values);
    if (!handler) return;
    const at = { file: file.path, line: declared?.startLine ?? 1, label: `ACTION ${declared?.id ?? handler.symbol}` };
    file.emit(ACTIONS, { ...at, handler: handlerRow(handler), evidence: handlerEvidence(file, values) });
    for (const effect of returnsOf(file, values, RULE)) file.emit(RETURNS, effect);
  };
  if (!isForServer(module.frame.fn)) {
    for (const fn of unit.functions.filter(isForServer))
      add(flow.closuresOfFn(fn), { id: fn.id, startLine: firstLine({ fn }) });
    return;
  }
  for (const name of flow.fieldNames(module.exports)) {
    const values = flow.field(module.exports, name).flatMap((value) => functionsOf(flow, value));
    add(
      values,
      unit.facts.symbols.find((symbol) => symbol.name === name),
    );
  }
}

export function joinActions(found: Join): void {
  const hasMiddleware = found.rows(USES).some(({ alone }) => alone?.rule === 'next/middleware');
  const responding = respondingFrames(found);
  for (const action of found.rows(ACTIONS)) {
    const own = authenticationOfRoute([], action.evidence, responding);
    // An action is posted to whichever page uses it, so middleware may or may not run first.
    const authentication = own === 'none' && hasMiddleware ? 'unknown' : own;
    found.addEntry({ ...action, category: 'http_route', trigger: 'server action', authentication, rule: RULE });
  }
}

function isForServer({ facts }: Fn): boolean {
  return facts.directives?.includes('use server') === true;
}

/** An action may be built by a library, as in `client.schema(…).action(fn)`. */
function functionsOf(flow: FlowReader, value: Value): readonly Value[] {
  const builder = flow.closures(value).length === 0 ? makerOf(value) : undefined;
  return builder ? flow.values(builder.args.cells[0]) : [value];
}
