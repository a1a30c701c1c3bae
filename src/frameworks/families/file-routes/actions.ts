// Functions that a framework offers to the browser, which posts them to whichever page it is on.
import type { FileScan, Place } from '../../engine/file-scan.ts';
import type { Slot } from '../../engine/sources.ts';
import { RETURNS, returnsOf } from '../routing/responses.ts';
import { ANY_PATH, ROUTES } from '../routing/router-rows.ts';
import { routeRow } from '../routing/routers.ts';
import { withRuns } from '../routing/steps.ts';

export const ACTION_TRIGGER = 'server action';

export interface Action extends Place {
  label: string;
  /** The last is the handler. */
  steps: Slot[];
  /** One for each step. */
  protocols: string[];
  rule: string;
}

export function addAction(file: FileScan, router: string, action: Action): void {
  const row = routeRow(file, router, { ...action, method: 'POST', path: '/*', base: ANY_PATH });
  const middleware = row.middleware.map((step, index) => withRuns(step, { protocol: action.protocols[index] }));
  const endpoint = withRuns(row.endpoint, { protocol: action.protocols.at(-1) });
  file.emit(ROUTES, { ...row, middleware, endpoint, label: action.label, trigger: ACTION_TRIGGER });
  for (const effect of returnsOf(file, action.steps.at(-1) ?? [], action.rule)) file.emit(RETURNS, effect);
}
