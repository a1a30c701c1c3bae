// What every instance has: Vue 2's `Vue.prototype`, and Vue 3's `app.config.globalProperties`.
import type { Holder, LibraryCall, LibraryValue } from '../../../flow/api.ts';
import type { Feedback } from '../../engine/feedback.ts';

const MAKES_APP = ['$vue.{createApp,createSSRApp}', '$app.{use,component,provide,mixin,directive}'];

export function globalProperties(feedback: Feedback): Holder {
  const { flow } = feedback;
  const [shared, config] = [flow.object(), flow.object()];
  const calledOn = (record: LibraryCall): LibraryValue[] =>
    flow.read.callees(record).map((callee) => (callee.path.kind === 'member' ? callee.path.of : callee));
  for (const name of ['prototype', 'config', 'axios']) flow.expectField(name);
  feedback.onCall('vue', ['$package', '$package.{use,extend}'], (_, record) => {
    for (const vue of calledOn(record)) flow.add(flow.writable(vue, 'prototype'), shared);
  });
  flow.add(flow.writable(config, 'globalProperties'), shared);
  feedback.onCall('vue', MAKES_APP, (_, { result }) => flow.add(result && flow.writable(result, 'config'), config));
  feedback.onCall('vue', ['$package.use', '$app.use'], ({ args: { cells } }, record) =>
    flow.watch(cells[0], (plugin) => {
      if (plugin.kind !== 'library' || plugin.package !== 'vue-axios') return;
      for (const holder of [shared, ...calledOn(record)])
        for (const name of ['axios', '$http']) flow.connect(cells[1], flow.writable(holder, name));
    }),
  );
  return shared;
}
