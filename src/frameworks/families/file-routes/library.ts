// Makes a library out of a row that describes its files.
import type { Cell } from '../../../flow/api.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { Library } from '../../engine/library.ts';
import { applicationAt, rootsOf } from './applications.ts';
import { addLaterEntries, scanRendering } from './browser.ts';
import { runExports, valueAt } from './exports.ts';
import { Plan } from './plan.ts';
import type { FileRouting } from './rows.ts';
import { RouteFileScan } from './scan.ts';

/** The library's own `scan` is given the plan, and runs only in a project that has an application. */
export function withFileRoutes(
  library: Omit<Library<Plan>, 'prepare'> & { prepare?(feedback: Feedback): void },
  routing: FileRouting,
): Library<Plan> {
  const framework = { ...routing, name: library.name };
  return {
    ...library,
    packages: [...routing.packages, ...(library.packages ?? [])],
    impliedPackages: (project, paths) => (rootsOf(routing, project, paths).length > 0 ? routing.packages : []),
    prepare(feedback) {
      library.prepare?.(feedback);
      return preparePlan(feedback, library.name, routing);
    },
    scan(file, plan) {
      // A page may show the components of any package.
      if (plan.files.size > 0) scanRendering(file);
      if (plan.routerOf(file.path) === undefined) return;
      for (const at of plan.files.get(file.path) ?? []) new RouteFileScan(file, framework, at).run();
      library.scan?.(file, plan);
    },
    finish(found) {
      addLaterEntries(found);
      library.finish?.(found);
    },
  };
}

/** Settings are code, so the plan is filled in once values have settled. */
function preparePlan({ flow, project }: Feedback, library: string, routing: FileRouting): Plan {
  const plan = new Plan();
  const cells = new Map<string, Cell>();
  const cellOf = (given: string): Cell => {
    const cell = cells.get(given) ?? flow.constant(valueAt(given));
    cells.set(given, cell);
    return cell;
  };
  const fill = (): void => {
    for (const root of rootsOf(routing, project, flow.read.files()))
      plan.add(library, routing, applicationAt(root, routing, project, flow.read));
    for (const { path, role } of [...plan.files.values()].flat()) runExports(flow, path, role, cellOf);
  };
  // The library's own `prepare` gets one round to run what its settings hold.
  flow.whenSettled(() => flow.whenSettled(fill));
  return plan;
}
