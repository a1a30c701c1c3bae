// Checked against the types of awilix 14.0.2.
//
// Recognised: what is registered or loaded under a name reaches factories, constructors and `resolve`. A loaded file
// goes by its name, as it is or in camel case.
// Not recognised: classic injection mode; any other `formatName`; separate containers, which count as one.
import type { Library } from '../../engine/library.ts';
import { followCradle } from './cradle.ts';

const NAMED = 'slot(name, arg0)';
const RESOLVED = 'slot(resolver, result)';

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
    { sort: 'resolver', path: ['<awilix>.{asValue,asFunction,asClass,aliasTo}()', '$resolver.*()'] },
  ],
  flows: [
    { call: '<awilix>.asValue', from: 'arg0', to: RESOLVED },
    { call: '<awilix>.aliasTo', from: NAMED, to: RESOLVED },
    { call: '$resolver.*', from: 'slot(resolver, receiver)', to: RESOLVED },
    { call: '$container.resolve', from: NAMED, to: 'result' },
  ],
  prepare: followCradle,
};
