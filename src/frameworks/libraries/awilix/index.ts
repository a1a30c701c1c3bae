// Checked against the types of awilix 14.0.2.
import type { Library } from '../../engine/library.ts';
import { Cradle } from './cradle.ts';

export const awilix: Library = {
  name: 'awilix',
  sorts: [
    {
      sort: 'container',
      path: [
        '<awilix>.createContainer()',
        '<awilix>.AwilixContainer#',
        '<@fastify/awilix>.diContainer',
        '$container.{register,loadModules,createScope}()',
      ],
    },
  ],
  prepare(solver, feedback) {
    const cradle = new Cradle(solver);
    feedback.onCall('awilix', '<awilix>.{asValue,asFunction,asClass,aliasTo}', (call, record, { member }) =>
      cradle.addResolver(call, record, member),
    );
    feedback.onCall('awilix', '$container.register', (call) => cradle.register(call));
    feedback.onCall('awilix', '$container.loadModules', (call) => cradle.loadModules(call));
    feedback.onCall('awilix', '$container.resolve', ({ args, result }) => cradle.resolve(args.cells[0], result));
  },
};
