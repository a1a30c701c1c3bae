// Makes a library out of a row that describes its files.
import type { Feedback } from '../../engine/feedback.ts';
import type { Library } from '../../engine/library.ts';
import { applicationAt, rootsOf, summarise } from './applications.ts';
import { addLaterEntries, scanRendering } from './browser.ts';
import { runExports } from './exports.ts';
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
    fileRouting: routing,
    packages: [...routing.packages, ...(library.packages ?? [])],
    impliedPackages: (project, paths) => (rootsOf(routing, project, paths).length > 0 ? routing.packages : []),
    prepare(feedback) {
      library.prepare?.(feedback);
      return preparePlan(feedback, library.name, routing);
    },
    scan(file, plan) {
      // A page may show the components of any package.
      if (!plan.isEmpty) scanRendering(file);
      if (plan.routerOf(file.path) === undefined) return;
      for (const at of plan.filesAt(file.path).items) new RouteFileScan(file, framework, at).run();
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
  const plan = new Plan(flow, library);
  const fill = (): void => {
    for (const root of rootsOf(routing, project, flow.read.files()))
      plan.add(routing, applicationAt(root, routing, project, flow));
  };
  // The library's own `prepare` gets one round to run what its settings hold, and each file to give its summary.
  flow.whenSettled(() => flow.whenSettled(fill));
  flow.onFile((unit) => {
    if (unit.isTest) return;
    if (routing.summary) summarise(flow, unit, routing.summary);
    plan.rolesAt(unit.path).watch((role) => runExports(flow, library, unit.path, role));
  });
  return plan;
}
