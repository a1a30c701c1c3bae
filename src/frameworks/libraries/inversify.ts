// Checked against the types of @inversifyjs/container 3.2.0.
// Recognised: what is bound or registered for a token reaches `@inject`, `get` and `resolve`.
// Not recognised: named, tagged and conditional bindings.
import type { LibraryRules } from '../../model/rules.ts';

const ASKED = 'slot(token, arg0)';
const BOUND = 'slot(token, carried)';

export const inversify: LibraryRules = {
  name: 'inversify',
  sorts: [
    { sort: 'container', path: ['<inversify>.Container#', '<inversify>.interfaces.Container#'] },
    {
      sort: 'binding',
      path: ['$container.{bind,rebind}()', '<inversify>.ContainerModule@0()', '<inversify>.ContainerModule@0.bind()'],
      carries: 'arg0',
    },
  ],
  flows: [
    { call: '$binding.{to,toSelf}', from: 'arg0#|carried#', to: BOUND },
    { call: '$binding.toConstantValue', from: 'arg0', to: BOUND },
    { call: '$binding.{toDynamicValue,toFactory}', from: 'arg0()', to: BOUND },
    { call: '$binding.toService', from: ASKED, to: BOUND },
    { call: '$container.{get,getAsync}', from: ASKED, to: 'result' },
    { call: '<inversify>.inject', from: ASKED, to: 'decorated' },
    { call: '<inversify>.multiInject', from: ASKED, to: 'decorated[]' },
  ],
};
