// What a plugin provides as `api`, the rest of the application reads as `useNuxtApp().$api`.
import type { Cell } from '../../../flow/api.ts';
import type { Feedback } from '../../engine/feedback.ts';

export function shareProvided(feedback: Feedback): void {
  const { flow } = feedback;
  const provided = flow.object();
  const provide = (name: string, values: Cell | undefined): void =>
    flow.connect(values, flow.writable(provided, `$${name}`));
  feedback.onCall('nuxt', '<nuxt/app>.useNuxtApp', ({ result }) => flow.add(result, provided));
  feedback.onCall('nuxt', '$app.provide', ({ args: { cells } }) =>
    flow.watchTexts(cells[0], (name) => provide(name, cells[1])),
  );
  feedback.onCall('nuxt', '<nuxt/app>.defineNuxtPlugin', ({ args: { cells } }) => {
    for (const setup of [cells[0], flow.option(cells[0], 'setup')]) {
      flow.watchHolders(flow.option(flow.results(setup), 'provide'), (helpers) =>
        flow.watchTexts(flow.keys(helpers), (name) => provide(name, flow.field(helpers, name))),
      );
    }
  });
}
