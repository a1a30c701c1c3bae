// A route that takes every method, or every path below its own, does only part of its work for one request.
import { HOLE } from '../../../flow/api.ts';
import type { FlowReader, Frame } from '../../../flow/api.ts';
import { cached } from '../../../model/collections.ts';
import { rowKind } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import { addCopies, copiesOf } from '../routing/bare/copies.ts';
import type { CopyRow } from '../routing/bare/copies.ts';
import { Run } from '../routing/bare/runs.ts';
import { sitesFor } from '../routing/bare/split.ts';
import { httpMethod } from '../routing/labels.ts';
import { segmentsOf } from './route-table.ts';
import type { Served } from './route-table.ts';
import type { Asked } from './routing.ts';
import { framesAbove } from './serving.ts';

/** A library that answers a route's requests, and runs some of the project's functions for each. */
export interface Dispatch {
  /** The call that hands it a request. Without one, its functions are the route's handlers. */
  at?: { clone: number; line: number } | undefined;
  /** The frames that it runs for any request. */
  all: number[];
  /** Those for `GET`, or for `GET session` where that is what the route's `*` stands for. */
  byRequest: Record<string, number[]>;
}

export const DISPATCHES = rowKind<Dispatch>('requests/dispatches');

/** It lasts for one run of a step, to which it emits the copies that it makes. */
export class Narrowing {
  private readonly found: Join;
  private readonly flow: FlowReader;
  private readonly known = new Map<string, number[]>();

  constructor(found: Join, flow: FlowReader) {
    this.found = found;
    this.flow = flow;
  }

  /** What the route runs for this request, besides middleware. */
  handlersOf(route: Served, asked: Asked | undefined): number[] {
    const { label, handlers } = route;
    const takesAll = label.startsWith('ALL ');
    if (!asked || !(takesAll || label.endsWith('/*'))) return handlers;
    const { method } = asked;
    const action = `${method} ${restOf(label, asked.path)}`;
    const request = this.found.rows(DISPATCHES).some(({ byRequest }) => action in byRequest) ? action : method;
    const key = `${request} ${takesAll} ${handlers.join()}`;
    return cached(this.known, key, () => {
      const own = this.callbacksAmong(handlers, request, method);
      if (own) return own;
      const frames = handlers.flatMap((id) => this.flow.frame(id) ?? []);
      const copies = new Map((takesAll ? this.byMethod(frames, method) : []).map((copy) => [copy.frame, copy]));
      for (const dispatch of this.found.rows(DISPATCHES)) this.leaveOut(copies, frames, dispatch, request, method);
      const numbers = addCopies(this.found, [...copies.values()], (frame) =>
        this.flow.cloneNumber(`asked ${key} ${frame}`),
      );
      return handlers.map((id) => numbers.get(id) ?? id);
    });
  }

  /** Undefined unless the handlers are a library's callbacks. */
  private callbacksAmong(handlers: number[], request: string, method: string): number[] | undefined {
    const serving = this.found
      .rows(DISPATCHES)
      .filter(({ at, all }) => !at && handlers.every((id) => all.includes(id)));
    if (serving.length === 0) return undefined;
    return handlers.filter((id) => serving.some((it) => runFor(it, request, method).includes(id)));
  }

  /** Copies without the branches for other methods, if there are any. */
  private byMethod(frames: Frame[], method: string): CopyRow[] {
    const [frame, other] = frames;
    if (!frame || other) return [];
    const all = new Map<Frame, Run>();
    const start = new Run(this.flow, frame, ['request'], all);
    const runs = [...all.values()];
    const tested = runs.flatMap((run) => run.tested()).filter((it) => typeof it === 'string');
    // A wrapper may hand over something else that has a `method`, such as a remote call.
    if (tested.length === 0 || !tested.every(httpMethod)) return [];
    const copies = copiesOf(this.flow, runs, sitesFor(start, { method, path: undefined }));
    return copies.some(({ skipped }) => skipped.length > 0) ? copies : [];
  }

  /** Copies the frames that lead to the library's call, which then runs only what this request does. */
  private leaveOut(
    copies: Map<number, CopyRow>,
    handlers: Frame[],
    dispatch: Dispatch,
    request: string,
    method: string,
  ): void {
    const { flow } = this;
    const { at, all } = dispatch;
    const listeners = all.filter((id) => !runFor(dispatch, request, method).includes(id));
    if (!at || listeners.length === 0) return;
    const above = framesAbove(flow, at.clone);
    const between = new Set(handlers.filter(({ id }) => above.has(id)));
    for (const frame of between) {
      for (const site of flow.sites(frame))
        for (const target of flow.targets(site)) if (above.has(target.frame.id)) between.add(target.frame);
      const copy = cached(copies, frame.id, () => ({ frame: frame.id, skipped: [] }));
      if (frame.id === at.clone) copy.unheard = [...(copy.unheard ?? []), { line: at.line, listeners }];
    }
  }
}

function runFor({ all, byRequest }: Dispatch, request: string, method: string): number[] {
  return byRequest[request] ?? byRequest[method] ?? all;
}

/** What the `*` at the end of a route's label stands for, if that is one segment. */
function restOf(label: string, path: string): string {
  const [stem, rest = HOLE] = segmentsOf(path.split('?')[0] ?? '').slice(-2);
  return label.endsWith(`/${stem}/*`) ? rest : HOLE;
}
