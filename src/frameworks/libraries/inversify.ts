// Checked against the types of @inversifyjs/container 3.2.0.
import { Injector } from '../families/injection/injector.ts';
import type { Library } from '../engine/library.ts';

export const inversify: Library = {
  name: 'inversify',
  sorts: [
    { sort: 'container', path: ['<inversify>.Container#', '<inversify>.interfaces.Container#'] },
    {
      sort: 'binding',
      path: ['$container.{bind,rebind}()', '<inversify>.ContainerModule@0()', '<inversify>.ContainerModule@0.bind()'],
    },
  ],
  prepare(solver, feedback) {
    const injector = new Injector(solver);
    feedback.onCall('inversify', '$binding.to*', ({ args }, _, { subject, member }) => {
      const [given, tokens] = [args.cells[0], subject?.hit.call?.args.cells[0]];
      if (member === 'to' || member === 'toSelf') injector.bind(tokens, injector.instancesOf(given ?? tokens));
      if (member === 'toConstantValue') injector.bind(tokens, given);
      if (member === 'toDynamicValue' || member === 'toFactory') injector.bind(tokens, injector.resultsOf(given));
      if (member === 'toService') injector.bind(tokens, injector.resolve(given));
    });
    feedback.onCall('inversify', '$container.{get,getAsync}', ({ args, result }) => {
      solver.net.connect(injector.resolve(args.cells[0]), result);
    });
    feedback.onCall('inversify', '<inversify>.{inject,multiInject}()', ({ site }, _, { call, member }) => {
      const values = injector.resolve(call?.args.cells[0]);
      const { decorates } = site.fact;
      if (decorates) injector.inject(site.frame, decorates, member === 'inject' ? values : injector.listOf(values));
    });
  },
};
