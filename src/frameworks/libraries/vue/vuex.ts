// A Vuex store runs its actions and mutations by name. https://vuex.vuejs.org/api/
// Recognised: actions and mutations by name and namespace, and their `map…` helpers.
// Not recognised: state and getters; modules that are registered later.
import type { Call, Cell, FlowBuilder, Holder } from '../../../flow/api.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { watchFields } from '../../families/components/instances.ts';

export const MAKES_STORE = '<vuex>.{Store,createStore}';

/** What runs each kind of function, and what lends them to a component. */
const KINDS = [
  { kind: 'actions', runs: 'dispatch', lends: 'mapActions' },
  { kind: 'mutations', runs: 'commit', lends: 'mapMutations' },
];

export function addVuexFlow(feedback: Feedback): void {
  const { flow } = feedback;
  feedback.onCall('vue', MAKES_STORE, ({ args }) => watchModules(flow, args.cells[0], undefined, ''));
  for (const { kind, runs, lends } of KINDS) {
    feedback.onCall('vue', `$store.${runs}`, (call) => run(flow, call, kind, ''));
    feedback.onCall('vue', `<vuex>.${lends}`, (call) => lend(flow, call, kind));
  }
}

function named(flow: FlowBuilder, kind: string, name: string): Cell {
  return flow.slot(`vuex/${kind}`, name);
}

function watchModules(flow: FlowBuilder, modules: Cell | undefined, name: string | undefined, outer: string): void {
  flow.watch(modules, (module) => {
    if (module.kind !== 'object') return;
    const registered = flow.shared<true>('vuex/registered', module);
    if (!registered.isEmpty) return;
    registered.add(true);
    flow.whenSettled(() => {
      const isNamespaced = flow.read.texts(flow.read.field(module, 'namespaced')).includes('true');
      const prefix = isNamespaced && name !== undefined ? `${outer}${name}/` : outer;
      addModule(flow, module, prefix);
      watchFields(flow, flow.field(module, 'modules'), (key, inner) => watchModules(flow, inner, key, prefix));
    });
  });
}

function addModule(flow: FlowBuilder, module: Holder, prefix: string): void {
  const context = flow.object();
  for (const { kind, runs } of KINDS) {
    flow.add(
      flow.defined(context, runs),
      flow.native((call) => run(flow, call, kind, prefix)),
    );
    watchFields(flow, flow.field(module, kind), (name, functions) => {
      flow.connect(functions, named(flow, kind, prefix + name));
      flow.watch(functions, (fn) => {
        if (kind === 'actions' && fn.kind === 'closure') flow.supply(fn, 0, flow.constant(context));
      });
    });
  }
}

function run(flow: FlowBuilder, { site, args, kind: how }: Call, kind: string, prefix: string): void {
  if (how === 'passed') return;
  const [type, payload, options] = args.cells;
  flow.markResolved(site);
  // The only option is `root`.
  const start = options ? '' : prefix;
  for (const names of [type, flow.option(type, 'type')])
    flow.watchTexts(names, (name) => flow.link(site, named(flow, kind, start + name), [undefined, payload], 'store'));
}

/** `mapActions(['save'])`, `mapActions('cart', { put: 'add' })` and the like. */
function lend(flow: FlowBuilder, { site, args: { cells }, result }: Call, kind: string): void {
  const methods = flow.object(site.frame);
  flow.add(result, methods);
  const add = (prefix: string, names: Cell, as?: string): void =>
    flow.watchTexts(names, (name) =>
      flow.connect(named(flow, kind, prefix + name), flow.writable(methods, as ?? name)),
    );
  const addAll = (prefix: string): void =>
    flow.watch(cells.at(-1), (map) => {
      if (map.kind !== 'object') return;
      if (map.shape === 'array') add(prefix, flow.elements(map));
      else watchFields(flow, flow.constant(map), (as, names) => add(prefix, names, as));
    });
  if (cells.length === 1) addAll('');
  else flow.watchTexts(cells[0], (namespace) => addAll(namespace.replace(/\/?$/, '/')));
}
