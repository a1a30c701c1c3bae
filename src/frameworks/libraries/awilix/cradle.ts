// Injection by name, as awilix does it: every factory and constructor is given one object that holds all that is registered.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { HOLE, isArray } from '../../../flow/api.ts';
import type { Cell, FlowBuilder, Site, Value } from '../../../flow/api.ts';
import type { Feedback } from '../../engine/feedback.ts';

export function followCradle(feedback: Feedback): void {
  const { flow, flows } = feedback;
  const cradle = flow.object();
  const bind = (name: string, values: Cell): void => {
    flow.connect(values, flow.writable(cradle, name));
    flow.connect(values, flows.slot('awilix', 'name', flow.read.string(name)));
  };
  const register = (name: string, resolvers: Cell | undefined): void =>
    flow.watch(resolvers, (resolver) => bind(name, flows.slot('awilix', 'resolver', resolver)));
  const build = (site: Site, makers: Cell | undefined, result: Cell): Cell => {
    flow.watch(makers, (maker) => {
      if (maker.kind === 'closure') flow.callWith(site, maker, [flow.cell(cradle)], { result });
      if (maker.kind !== 'class') return;
      flow.supply(maker.construct, 0, flow.cell(cradle));
      flow.add(result, flow.instance(maker));
    });
    return result;
  };

  feedback.onCall('awilix', '<awilix>.{asFunction,asClass}', ({ site, args }, { result }) => {
    if (result) build(site, args.cells[0], flows.slot('awilix', 'resolver', result));
  });
  // `register(name, resolver)` or `register({ name: resolver })`.
  feedback.onCall('awilix', '$container.register', ({ args: { cells } }) =>
    flow.watch(cells[0], (first) => {
      if (first.kind === 'string') register(first.text, cells[1]);
      if (first.kind === 'object') flow.watchTexts(flow.keys(first), (name) => register(name, flow.field(first, name)));
    }),
  );
  // A file's default export goes by the file's name, as it is or in camel case.
  feedback.onCall('awilix', '$container.loadModules', ({ site, args }) =>
    watchGlobs(flow, args.cells[0], new Set(), (glob) => {
      // The start of the path is mostly known only at run time.
      const matches = picomatch(`**/${glob.slice(glob.lastIndexOf(HOLE) + 1).replace(/^(?:\.{0,2}\/)+/, '')}`);
      for (const path of flow.read.files()) {
        const module = matches(path) ? flow.read.module(path) : undefined;
        if (!module || module.unit.isTest) continue;
        const values = build(site, flow.field(module.exports, 'default'), flow.cell());
        const { name } = posix.parse(path);
        for (const each of [name, camelCase(name)]) bind(each, values);
      }
    }),
  );
}

/** The strings in a cell, in its arrays, and at the end of calls such as `path.join`. */
function watchGlobs(flow: FlowBuilder, cell: Cell | undefined, seen: Set<Value>, visit: (text: string) => void): void {
  flow.watch(cell, (value) => {
    if (seen.has(value)) return;
    seen.add(value);
    if (value.kind === 'string') visit(value.text);
    else if (isArray(value)) watchGlobs(flow, flow.elements(value), seen, visit);
    else if (value.kind === 'library' && value.path.kind === 'result')
      watchGlobs(flow, value.path.call.args.cells.at(-1), seen, visit);
  });
}

function camelCase(name: string): string {
  const joined = name.replaceAll(/[\s._-]+(\w)/g, (_, letter: string) => letter.toUpperCase());
  return joined.charAt(0).toLowerCase() + joined.slice(1);
}
