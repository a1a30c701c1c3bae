// Values that Vue carries: through refs, the macros of `<script setup>`, and components that are loaded or registered.
import type { Call, Cell, FlowBuilder, NativeValue, Site } from '../../../flow/api.ts';
import { isComponent } from '../../../model/extensions.ts';
import { Global, OP } from '../../../model/fact-fields.ts';
import { Op } from '../../../model/flow-facts.ts';
import { camelCase, pascalCase } from '../../../model/plain-text.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { copyFields, emitter, instanceAt, propsAt, watchFields } from '../../families/components/instances.ts';

export function addVueFlow(feedback: Feedback): void {
  addRefs(feedback);
  addMacros(feedback);
  const { flow } = feedback;
  feedback.onCall('vue', '$vue.defineAsyncComponent', ({ site, args: { cells }, result }) => {
    for (const loaders of [cells[0], flow.option(cells[0], 'loader')]) loadComponent(flow, site, loaders, result);
  });
  expectRegisteredTags(flow);
  feedback.onCall(
    'vue',
    ['$app.component', '$package.component', '<global>.defineNuxtPlugin@0.vueApp.component'],
    ({ args }) =>
      flow.watchTexts(args.cells[0], (name) =>
        flow.connect(args.cells[1], flow.writable(flow.globals, pascalCase(name))),
      ),
  );
}

/**
 * Vue unwraps a ref in templates, in reactive objects and in stores. So whatever holds a ref is taken to hold its value
 * too, and nothing has to unwrap it.
 */
function makeRef(flow: FlowBuilder, site: Site, to: Cell | undefined): Cell {
  const ref = flow.object(site.frame);
  const value = flow.writable(ref, 'value');
  flow.add(to, ref);
  flow.connect(value, to);
  return value;
}

function addRefs(feedback: Feedback): void {
  const { flow } = feedback;
  const on = (names: string, fill: (call: Call, value: Cell) => void): void =>
    feedback.onCall('vue', `$vue.{${names}}`, (call) => fill(call, makeRef(flow, call.site, call.result)));
  on('ref,shallowRef', ({ args }, value) => flow.connect(args.cells[0], value));
  on('computed', ({ site, args: { cells } }, value) => {
    for (const getters of [cells[0], flow.option(cells[0], 'get')]) flow.callWith(site, getters, [], { result: value });
  });
  on('toRef,toValue', ({ site, args: { cells } }, value) => {
    const [source, key] = cells;
    if (cells.length > 1) return flow.watchTexts(key, (name) => flow.connect(flow.option(source, name), value));
    flow.watch(source, (it) =>
      it.kind === 'closure' ? flow.callWith(site, it, [], { result: value }) : flow.add(value, it),
    );
  });
  on('useTemplateRef', ({ site, args }, value) => {
    const refs = flow.option(instanceAt(flow, site), '$refs');
    flow.watchTexts(args.cells[0], (name) => flow.connect(flow.option(refs, name), value));
  });
  on('defineModel', ({ site, args }, value) => {
    const props = propsAt(flow, site);
    if (!args.cells[0]?.isConstant) flow.connect(flow.option(props, 'modelValue'), value);
    flow.watchTexts(args.cells[0], (name) => flow.connect(flow.option(props, camelCase(name)), value));
  });
  feedback.onCall('vue', '$vue.toRefs', ({ site, args, result }) => {
    const refs = flow.object(site.frame);
    const values = new Map<string, Cell>();
    watchFields(flow, args.cells[0], (name, field) => {
      if (!values.has(name)) values.set(name, makeRef(flow, site, flow.writable(refs, name)));
      flow.connect(field, values.get(name));
    });
    flow.add(result, refs);
  });
}

function addMacros(feedback: Feedback): void {
  const { flow } = feedback;
  feedback.onCall('vue', '$vue.{defineProps,useAttrs}', ({ site, result }) =>
    flow.connect(propsAt(flow, site), result),
  );
  feedback.onCall('vue', '$vue.withDefaults', ({ site, args, result }) => {
    flow.connect(args.cells[1], propsAt(flow, site));
    flow.connect(args.cells[0], result);
  });
  feedback.onCall('vue', '$vue.defineEmits', ({ site, result }) =>
    flow.add(result, vueEmitter(flow, propsAt(flow, site))),
  );
  feedback.onCall('vue', '$vue.defineExpose', ({ site, args }) =>
    flow.watchHolders(instanceAt(flow, site), (self) => copyFields(flow, args.cells[0], self)),
  );
}

export function vueEmitter(flow: FlowBuilder, props: Cell): NativeValue {
  return emitter(flow, props, (event) => camelCase(`on-${event}`));
}

export function loadComponent(flow: FlowBuilder, site: Site, loaders: Cell | undefined, to: Cell | undefined): void {
  const loaded = flow.cell();
  flow.callWith(site, loaders, [], { result: loaded });
  flow.watch(loaded, (value) =>
    value.kind === 'object' && value.shape === 'module' ? flow.load(value, 'default', to) : flow.add(to, value),
  );
}

/** A tag that nothing declares is a global name, and `app.component(…)` may give it a value. */
function expectRegisteredTags(flow: FlowBuilder): void {
  flow.onFile(({ path, functions }) => {
    for (const fact of isComponent(path) ? (functions[0]?.facts.facts ?? []) : []) {
      if (fact[OP] === Op.Global && /^[A-Z]/.test(fact[Global.name])) flow.expectField(fact[Global.name]);
    }
  });
}
