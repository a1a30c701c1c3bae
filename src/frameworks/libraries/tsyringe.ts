// Checked against the types of tsyringe 4.10.0.
import { field, watchThings } from '../../flow/rules/heap.ts';
import type { Library } from '../engine/library.ts';
import { Injector } from '../families/injection/injector.ts';

export const tsyringe: Library = {
  name: 'tsyringe',
  sorts: [
    {
      sort: 'container',
      path: [
        '<tsyringe>.container',
        '<tsyringe>.DependencyContainer#',
        '$container.{register*,createChildContainer}()',
      ],
    },
  ],
  prepare(solver, feedback) {
    const injector = new Injector(solver);
    feedback.onCall(
      'tsyringe',
      '$container.{register,registerSingleton,registerInstance}',
      ({ args }, _, { member }) => {
        const [tokens, given] = args.cells;
        if (member === 'registerInstance') return injector.bind(tokens, given);
        injector.bind(tokens, injector.instancesOf(given ?? tokens));
        watchThings(solver, given, (provider) => {
          if (provider.kind !== 'object') return;
          injector.bind(tokens, injector.instancesOf(field(solver, provider, 'useClass')));
          injector.bind(tokens, field(solver, provider, 'useValue'));
          injector.bind(tokens, injector.resultsOf(field(solver, provider, 'useFactory')));
          injector.bind(tokens, injector.resolve(field(solver, provider, 'useToken')));
        });
      },
    );
    feedback.onCall('tsyringe', '$container.resolve', ({ args, result }) => {
      solver.net.connect(injector.resolve(args.cells[0]), result);
    });
    feedback.onCall('tsyringe', '<tsyringe>.{inject,injectAll}()', ({ site }, _, { call, member }) => {
      const values = injector.resolve(call?.args.cells[0]);
      const { decorates } = site.fact;
      if (decorates) injector.inject(site.frame, decorates, member === 'inject' ? values : injector.listOf(values));
    });
  },
};
