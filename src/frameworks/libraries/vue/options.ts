// A component's instance, and the options that describe it. https://vuejs.org/api/options-state.html
import { libraryInstance } from '../../../flow/api.ts';
import type { Cell, FlowBuilder, FlowReader, Holder, Site, Value } from '../../../flow/api.ts';
import { frameworkOf, isComponent } from '../../../model/extensions.ts';
import { pascalCase } from '../../../model/plain-text.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { copyFields, markKept, REGISTRATION, watchFields } from '../../families/components/instances.ts';
import { loadComponent, vueEmitter } from './flow.ts';
import { globalProperties } from './globals.ts';

/** The calls that take options outside a component's own file. */
const DEFINES = ['$vue.{defineComponent,defineNuxtComponent,createApp}', '$package.extend', '$package'];
const HOOKS =
  `beforeCreate created beforeMount mounted beforeUpdate updated activated deactivated beforeUnmount unmounted
  beforeDestroy destroyed errorCaptured serverPrefetch beforeRouteEnter beforeRouteUpdate beforeRouteLeave asyncData`.split(
    /\s+/,
  );

export function prepareOptions(feedback: Feedback): void {
  const { flow } = feedback;
  // What the project does not give an instance, such as `$router`, comes from Vue or a plugin.
  const base = libraryInstance('vue', 'ComponentPublicInstance');
  const shared = globalProperties(feedback);
  const describe = (site: Site, self: Holder, props: Cell, options: Cell | undefined): void => {
    flow.inherit(self, shared);
    flow.inherit(self, base);
    new Instance(flow, site, self, props).describe(options);
  };
  feedback.onCall('vue', REGISTRATION, ({ site, args }) => {
    const [props, instance, options] = args.cells;
    if (!props || frameworkOf(site.frame.fn.unit.path) !== 'vue') return;
    flow.connect(options, flow.slot('vue/options', site.frame.fn.unit));
    flow.watchHolders(instance, (self) => describe(site, self, props, options));
  });
  feedback.onCall('vue', DEFINES, ({ site, args, result }) => {
    if (isComponent(site.frame.fn.unit.path)) return;
    const [self, props, options] = [flow.object(site.frame), flow.cell(), flow.cell()];
    flow.watch(args.cells[0], (value) => void (value.kind === 'object' && flow.add(options, value)));
    describe(site, self, props, options);
    if (site.fact.kind === 'new') return flow.add(result, self);
    flow.add(
      result,
      flow.native((call) => void (call.kind === 'render' && flow.connect(call.args.cells[0], props))),
    );
  });
}

class Instance {
  readonly #flow: FlowBuilder;
  readonly #site: Site;
  readonly #self: Holder;
  readonly #props: Cell;
  readonly #seen = new Set<Value>();

  constructor(flow: FlowBuilder, site: Site, self: Holder, props: Cell) {
    this.#flow = flow;
    this.#site = site;
    this.#self = self;
    this.#props = props;
    copyFields(flow, props, self);
    for (const name of ['$props', '$attrs']) flow.connect(props, flow.writable(self, name));
    flow.add(flow.writable(self, '$emit'), vueEmitter(flow, props));
    flow.add(flow.writable(self, '$refs'), flow.object(site.frame));
  }

  describe(options: Cell | undefined): void {
    const flow = this.#flow;
    flow.watch(options, (value) => {
      if (this.#seen.has(value)) return;
      this.#seen.add(value);
      // A component that is extended, a class, a list of mixins, or options.
      if (value.kind === 'closure') this.describe(flow.slot('vue/options', value.fn.unit));
      else if (value.kind === 'class') this.#adopt(flow.instance(value));
      else if (value.kind === 'object' && value.shape === 'array') this.describe(flow.elements(value));
      else if (value.kind === 'object') this.#read(value);
    });
  }

  #adopt(instance: Holder): void {
    const flow = this.#flow;
    flow.inherit(this.#self, instance);
    copyFields(flow, this.#props, instance);
    flow.connect(flow.field(this.#self, '$emit'), flow.writable(instance, '$emit'));
  }

  #read(options: Holder): void {
    const [flow, self] = [this.#flow, this.#self];
    const option = (name: string): Cell => flow.field(options, name);
    for (const name of ['mixins', 'extends']) this.describe(option(name));
    for (const name of HOOKS) this.#run(option(name));
    for (const name of ['methods', 'filters']) copyFields(flow, option(name), self);
    for (const name of ['methods', 'watch']) {
      watchFields(flow, option(name), (_, functions) => this.#runWith(functions, 'handler'));
    }
    watchFields(flow, option('computed'), (name, getters) => {
      flow.connect(this.#runWith(getters, 'get'), flow.writable(self, name));
      this.#run(flow.option(getters, 'set'));
    });
    copyFields(flow, this.#run(option('data'), [flow.constant(self)]), self);
    copyFields(flow, this.#run(option('setup'), [this.#props, this.#context()]), self);
    watchFields(flow, option('components'), (name, values) => this.#register(pascalCase(name), values));
    this.#provide(option('provide'), option('inject'));
  }

  #register(name: string, values: Cell): void {
    const flow = this.#flow;
    const to = flow.writable(this.#self, name);
    flow.watch(values, (value) => {
      const isLoader = value.kind === 'closure' && value.fn.traits.parameters === 0;
      if (isLoader) loadComponent(flow, this.#site, flow.constant(value), to);
      else flow.add(to, value);
    });
  }

  #provide(provided: Cell, injected: Cell): void {
    const flow = this.#flow;
    const slot = (key: string): Cell => flow.slot('vue:provided', flow.read.string(key));
    for (const objects of [provided, this.#run(provided)])
      watchFields(flow, objects, (key, values) => flow.connect(values, slot(key)));
    flow.watch(injected, (list) => {
      if (list.kind !== 'object') return;
      const names = list.shape === 'array' ? flow.elements(list) : flow.keys(list);
      flow.watchTexts(names, (key) => flow.connect(slot(key), flow.writable(this.#self, key)));
    });
  }

  #context(): Cell {
    const flow = this.#flow;
    const context = flow.object();
    flow.connect(flow.field(this.#self, '$emit'), flow.writable(context, 'emit'));
    flow.connect(this.#props, flow.writable(context, 'attrs'));
    return flow.constant(context);
  }

  /** For functions that may also be given as `field` of an object. */
  #runWith(functions: Cell, field: string): Cell {
    const results = this.#run(functions);
    this.#flow.connect(this.#run(this.#flow.option(functions, field)), results);
    return results;
  }

  /** Gives the functions their `this`, and returns their results. */
  #run(functions: Cell, args: Cell[] = []): Cell {
    const flow = this.#flow;
    const results = flow.cell();
    flow.watch(functions, (value) => {
      if (value.kind !== 'closure') return;
      flow.whenLaidOut(() =>
        flow.connect(flow.result(flow.callFromOutside(value, { receiver: this.#self, args })), results),
      );
    });
    return results;
  }
}

/** Hooks and watchers. */
export function scanOptions(file: FileScan): void {
  const { flow } = file;
  markKept(file, 'vue', [REGISTRATION, ...DEFINES]);
  const described = [
    ...file.calls('vue', REGISTRATION).map((match) => ({ match, source: 'arg2' })),
    ...file.calls('vue', DEFINES).map((match) => ({ match, source: 'arg0' })),
  ];
  for (const { match, source } of described) {
    const all = new Set(file.read.values(match, source));
    for (const options of all) {
      if (options.kind !== 'object') continue;
      for (const mixin of flow.elements([...flow.field(options, 'mixins'), ...flow.field(options, 'extends')]))
        all.add(mixin);
      for (const fn of effectsOf(flow, options)) addEffect(file, fn, match.call.site);
    }
  }
}

function effectsOf(flow: FlowReader, options: Value): Value[] {
  const methods = flow.field(options, 'methods');
  const watchers = flow
    .field(options, 'watch')
    .flatMap((watch) => flow.parts(watch).flat())
    .flatMap((watcher) => (watcher.kind === 'object' ? flow.field(watcher, 'handler') : [watcher]))
    .flatMap((watcher) =>
      watcher.kind === 'string' ? methods.flatMap((it) => flow.field(it, watcher.text)) : [watcher],
    );
  return [...['setup', ...HOOKS].flatMap((name) => flow.field(options, name)), ...watchers];
}

function addEffect(file: FileScan, fn: Value, site: Site): void {
  const handler = file.handler([fn], site);
  const frame = handler?.frames[0];
  if (!handler || !frame) return;
  file.addEntry({
    frame,
    line: frame.fn.symbol?.startLine ?? 1,
    category: 'lifecycle_hook',
    label: `effect ${frame.fn.name} ${frame.fn.unit.path}`,
    trigger: 'render',
    needsOutcome: false,
    handler,
    rule: 'vue/options',
  });
}
