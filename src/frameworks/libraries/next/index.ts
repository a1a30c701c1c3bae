// Recognised: pages as `GET`, with layouts, templates, slots and data functions as steps; `route` and metadata files,
// `pages/api` (as `ALL`), server actions, next-safe-action's middleware; middleware and its matcher; `basePath`,
// `pageExtensions`; responses, revalidation.
// Not recognised: MDX pages; rewrites; the methods that a `pages/api` handler tests for.
import { withFileRoutes } from '../../families/file-routes/library.ts';
import { access } from './access.ts';
import { scanActions } from './actions.ts';
import { routing } from './routing.ts';

export const next = withFileRoutes(
  {
    name: 'next',
    sorts: [{ sort: 'response', path: ['<next>.NextApiResponse#', '$response.{status,setHeader,writeHead}()'] }],
    effects: [
      { call: '$response.{json,send,end,redirect}', category: 'http_response', operation: '{member}' },
      { call: '<next/server*>.NextResponse.{json,redirect,rewrite}', category: 'http_response', operation: '{member}' },
      {
        call: ['<next/server*>.NextResponse', '<next/og>.ImageResponse'],
        category: 'http_response',
        operation: 'send',
      },
      {
        call: '<next/navigation>.{redirect,permanentRedirect,notFound,forbidden,unauthorized}',
        category: 'http_response',
        operation: '{member}',
      },
      {
        call: '<next/cache>.{revalidatePath,revalidateTag,updateTag}',
        category: 'cache_mutation',
        target: '{arg0}',
        operation: '{member}',
      },
    ],
    server: { webResponses: true },
    access,
    scan: scanActions,
  },
  routing,
);
