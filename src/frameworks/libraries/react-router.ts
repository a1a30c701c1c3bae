// Checked against the types of react-router 7.18.8, history 5.3.0.
// React Router, Next.js navigation: `navigate`, `history` and `router` calls.
// Not recognised: `<Link>`, `<Navigate>`.
import type { LibraryRules } from '../../model/rules.ts';

const navigation = { category: 'ui_state_change', target: '{arg0.pathname|arg0}', operation: 'navigate' } as const;

export const reactRouter: LibraryRules = {
  name: 'react-router',
  sorts: [
    { sort: 'package', path: ['<react-router>', '<react-router-dom>', '<@remix-run/react>'] },
    { sort: 'history', path: ['$package.useHistory()', '<history>.create*History()', '<history>.History#'] },
  ],
  effects: [
    {
      ...navigation,
      call: ['$package.useNavigate()', '$package.NavigateFunction#', '$package.create*Router().navigate'],
    },
    { ...navigation, call: '$history.{push,replace,go,goBack,back,goForward,forward}' },
    { ...navigation, call: '$package.useSearchParams().1', target: 'search params' },
  ],
};
