// Functions that a framework offers to the browser, which posts them to whichever page it is on.
import type { FileScan, Place } from '../../engine/file-scan.ts';
import type { Slot } from '../../engine/sources.ts';
import { RETURNS, returnsOf } from '../routing/responses.ts';
import { ANY_PATH, ROUTES } from '../routing/router-rows.ts';
import { routeRow } from '../routing/routers.ts';

export const ACTION_TRIGGER = 'server action';

export interface Action extends Place {
  label: string;
  /** The last is the handler. */
  steps: Slot[];
  rule: string;
}

export function addAction(file: FileScan, router: string, action: Action): void {
  const row = routeRow(file, router, { ...action, method: 'POST', path: '', base: ANY_PATH });
  file.emit(ROUTES, { ...row, label: action.label, trigger: ACTION_TRIGGER });
  for (const effect of returnsOf(file, action.steps.at(-1) ?? [], action.rule)) file.emit(RETURNS, effect);
}
