import type { Library } from '../../engine/library.ts';
import { joinNext, prepareNext, scanNext } from './application.ts';

export const next: Library = {
  name: 'next',
  // A route file need not import anything.
  always: true,
  packages: ['next'],
  sorts: [{ sort: 'response', path: ['<next>.NextApiResponse#', '$response.{status,setHeader,writeHead}()'] }],
  effects: [
    { call: '$response.{json,send,end,redirect}', category: 'http_response', operation: '{member}' },
    { call: '<next/server*>.NextResponse.{json,redirect,rewrite}', category: 'http_response', operation: '{member}' },
    { call: ['<next/server*>.NextResponse', '<next/og>.ImageResponse'], category: 'http_response', operation: 'send' },
    {
      call: '<next/cache>.{revalidatePath,revalidateTag,updateTag}',
      category: 'cache_mutation',
      target: '{arg0}',
      operation: '{member}',
    },
  ],
  prepare: prepareNext,
  scan: scanNext,
  join: joinNext,
};
