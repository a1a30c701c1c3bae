// Checked against the types of tsyringe 4.10.0.
// Recognised: what is bound or registered for a token reaches `@inject`, `get` and `resolve`.
// Not recognised: named, tagged and conditional bindings.
import type { LibraryRules } from '../../model/rules.ts';
import { providedBy } from '../families/injection/providers.ts';

const TOKEN = 'slot(token, arg0)';

export const tsyringe: LibraryRules = {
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
  flows: [
    {
      call: '$container.{register,registerSingleton}',
      from: ['arg1#|arg0#', ...providedBy('arg1', 'useToken')],
      to: TOKEN,
    },
    { call: '$container.registerInstance', from: 'arg1', to: TOKEN },
    { call: '$container.resolve', from: TOKEN, to: 'result' },
    { call: '<tsyringe>.inject', from: TOKEN, to: 'decorated' },
    { call: '<tsyringe>.injectAll', from: TOKEN, to: 'decorated[]' },
  ],
};
