// Emits the routes, middleware and hooks of one file, through the routing family.
import { posix } from 'node:path';
import { distinct } from '../../../model/collections.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { EFFECTS } from '../../engine/findings.ts';
import { SHOWN } from '../requests/rows.ts';
import { expandPath } from '../routing/labels.ts';
import { RETURNS, returnsOf } from '../routing/responses.ts';
import { ROUTES, USES } from '../routing/router-rows.ts';
import { routeRow, setPrefixes } from '../routing/routers.ts';
import { withRuns } from '../routing/steps.ts';
import { ACTION_TRIGGER } from './actions.ts';
import { foundBy, keepExports, placeOf } from './exports.ts';
import type { Found } from './exports.ts';
import { mountGuests } from './guests.ts';
import type { NestedFile, PlannedFile, Site } from './plan.ts';
import type { Answer, Hook, Middleware, RouteFile, Run, Wrap } from './rows.ts';
import { namedStep, unfold } from './steps.ts';
import type { Framework } from './steps.ts';

/** Something that runs for a request. */
interface Part<Kind extends Run = Run> extends Found {
  run: Kind;
  at: RouteFile;
}

export class RouteFileScan {
  private readonly file: FileScan;
  private readonly framework: Framework;
  private readonly at: PlannedFile;
  private readonly site: Site;

  constructor(file: FileScan, framework: Framework, at: PlannedFile) {
    this.file = file;
    this.framework = framework;
    this.at = at;
    this.site = at.site;
  }

  run(): void {
    const { file, at, site } = this;
    const { answers = [], hooks = [] } = at.role;
    keepExports(file, this.framework.name, at.role);
    if (site.base !== '') setPrefixes(file, site.router, [site.base]);
    // One file speaks for all, since nothing else says in which order they run.
    for (const part of at.middleware.flatMap((it) => this.partsOf(it, it.role.middleware))) this.addUse(part);
    for (const part of this.partsOf(at, hooks)) this.addHook(part);
    if (at.url === undefined) return;
    for (const { fn } of file.exported(at.path, 'default').filter((it) => it.fn.unit !== file.unit))
      for (const { id } of file.flow.framesOfFn(fn)) file.emit(SHOWN, { file: at.path, clone: id });
    const single = answers.filter(({ page }) => !page);
    const parts = this.partsOf(at, single);
    const handlers = parts.flatMap(({ slots }) => unfold(file, this.framework, slots).slice(-1));
    if (!mountGuests(file, this.framework.name, site.router, at.url, handlers))
      for (const part of parts) this.addRoute(at.url, part.run.nested ? at.around : [], [part]);
    this.addPage(at.url, at.page);
  }

  private partsOf<Kind extends Run>(at: RouteFile, runs: Kind[] = []): Part<Kind>[] {
    return runs.flatMap((run) => foundBy(this.file, run, at.path).map((found) => ({ ...found, run, at })));
  }

  private addPage(url: string, files: NestedFile[]): void {
    const parts = files.flatMap((it) => this.partsOf(it, it.role.answers).filter(({ run }) => run.page));
    // The layouts of the file that has the handler are the outermost, and the only ones that are sure to run.
    const around = files.toReversed().flatMap((it) => it.around);
    for (const method of new Set(parts.map(({ run }) => run.method))) {
      const answering = parts.filter(({ run }) => run.method === method);
      this.addRoute(url, around, answering.toSorted(byStage));
    }
  }

  private addRoute(url: string, around: RouteFile[], answering: Part<Answer>[]): void {
    const { file } = this;
    const last = answering.at(-1);
    const place = last && placeOf(file.flow, last.at.path, last);
    if (!last || !place) return;
    const method = last.at.method ?? last.run.method;
    const wraps = around.flatMap((it) => this.partsOf(it, it.role.wraps));
    const applies = ({ run }: Part<Wrap>): boolean =>
      (run.method ?? method) === method && (!run.forPages || !!last.run.page);
    const before = [...wraps.filter(applies), ...answering];
    const others = distinct(before, idOf).filter((part) => idOf(part) !== idOf(last));
    const own = unfold(file, this.framework, last.slots);
    const handler = own.pop() ?? [];
    const ordered = [...others.toSorted(byStage), last];
    const eager = ordered.findLastIndex((part) => !part.run.waits?.(file.flow, part));
    const middleware = [
      ...ordered.slice(0, -1).flatMap((part, index) => this.stepsOf(part, index < eager)),
      ...own.map((slot) => namedStep(file, slot, this.nameOf(last), { protocol: last.run.before })),
    ];
    const rule = `${this.framework.name}/${last.run.page ? 'page' : 'route'}`;
    const [query, label] = [last.run.query?.(last.key, last.at), last.run.label?.(last.key, last.at)];
    for (const path of expandPath(url)) {
      const row = routeRow(file, this.site.router, { ...place, path, method, steps: [handler], rule });
      const endpoint = withRuns(row.endpoint, { protocol: last.run.protocol });
      file.emit(ROUTES, { ...row, endpoint, middleware, query, label, trigger: label && ACTION_TRIGGER });
    }
    // A page that may redirect is still sent otherwise.
    if (last.run.page || last.run.returns)
      for (const row of returnsOf(file, handler, rule)) file.emit(last.run.page ? EFFECTS : RETURNS, row);
  }

  /** Every layout has a `load` or a `Layout`, so only its file tells it from the others. */
  private stepsOf(part: Part<Wrap>, hasRival: boolean): ReturnType<typeof namedStep>[] {
    const { isConditional, protocol } = part.run;
    const isBeside = part.run.isBeside && hasRival;
    const slots = unfold(this.file, this.framework, part.slots).filter((slot) => slot.length > 0);
    const steps = slots.map((slot) => ({
      ...namedStep(this.file, slot, this.nameOf(part), { protocol, isOwn: 'page' in part.run }, isConditional),
      isBeside,
    }));
    return steps.length === 1 ? steps.map((step) => ({ ...step, name: this.nameOf(part) })) : steps;
  }

  private addUse(part: Part<Middleware>): void {
    const { file } = this;
    const place = placeOf(file.flow, part.at.path, part);
    if (!place) return;
    const covers = part.run.matches?.(file.flow, part.at.path) ?? 'under';
    const at = { path: '', file: part.at.path, line: place.line, symbol: place.frame.fn.id, position: [] };
    const alone = { rule: `${this.framework.name}/middleware`, endpoint: undefined };
    const use = { ...at, router: this.site.router, clone: file.module.frame.id, covers, anyOrder: true, alone };
    const runs = { protocol: part.run.protocol, library: this.framework.name };
    for (const values of unfold(file, this.framework, part.slots))
      file.emit(USES, { ...use, step: namedStep(file, values, this.nameOf(part), runs, part.run.isConditional) });
  }

  private addHook(part: Part<Hook>): void {
    const { file, framework } = this;
    const { label: written = `${framework.name} {key}`, category = 'lifecycle_hook', needsOutcome } = part.run;
    const label =
      typeof written === 'function'
        ? written(part.key, part.at)
        : written.replace(/\{(key|place)\}/g, (_, word) => (word === 'key' ? part.key : part.at.place));
    const place = placeOf(file.flow, part.at.path, part);
    const handler = file.handler(unfold(file, framework, part.slots).flat());
    if (place && handler)
      file.addEntry({ ...place, category, label, handler, needsOutcome, rule: `${framework.name}/hook` });
  }

  private nameOf({ at, name }: Part): string {
    const path = posix.relative(`/${this.site.root}`, `/${at.path}`);
    return name === 'default' ? path : `${path}#${name}`;
  }
}

function idOf({ at, name, run }: Part): string {
  return run.pick && !run.name ? `${at.path} ${run.pick.name} ${run.stage}` : `${at.path} ${name}`;
}

function byStage(a: Part, b: Part): number {
  return (a.run.stage ?? 0) - (b.run.stage ?? 0);
}
