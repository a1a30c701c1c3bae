// `config.get('app.prefix')` gives what the configuration factories return there. Prefixes and queues are often named so.
import type { Feedback } from '../../engine/feedback.ts';
import { NAME } from './values.ts';

const CONFIG = '<@nestjs/config>';

export function followConfiguration(feedback: Feedback): void {
  const { flow } = feedback;
  const namespaces = flow.object();
  const roots = flow.cell(namespaces);
  feedback.onCall(NAME, `${CONFIG}.registerAs`, ({ args: { cells } }) =>
    flow.watchTexts(cells[0], (name) => flow.connect(flow.results(cells[1]), flow.writable(namespaces, name))),
  );
  feedback.onCall(NAME, `${CONFIG}.ConfigModule.forRoot`, ({ args }) => {
    const factories = flow.cell();
    flow.iterate(flow.option(args.cells[0], 'load'), factories);
    flow.connect(flow.results(factories), roots);
  });
  feedback.onCall(NAME, `${CONFIG}.ConfigService#.{get,getOrThrow}`, ({ args: { cells }, result }) => {
    flow.watchTexts(cells[1], (fallback) => flow.connect(flow.text(fallback), result));
    flow.watchTexts(cells[0], (key) => {
      const found = key.split('.').reduce((holders, name) => flow.option(holders, name), roots);
      flow.connect(found, result);
    });
  });
}
