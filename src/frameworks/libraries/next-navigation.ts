// https://nextjs.org/docs/app/api-reference/functions/use-router
// The head of react-router.ts says what is not recognised.
import type { LibraryRules } from '../../model/rules.ts';

export const nextNavigation: LibraryRules = {
  name: 'next-navigation',
  sorts: [{ sort: 'router', path: ['<next/navigation>.useRouter()', '<next/router>.useRouter()', '<next/router>'] }],
  effects: [
    {
      call: '$router.{push,replace,back,forward,refresh,reload}',
      category: 'ui_state_change',
      target: '{arg0.pathname|arg0}',
      operation: 'navigate',
    },
  ],
};
