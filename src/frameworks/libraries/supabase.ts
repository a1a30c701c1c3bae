// Checked against the types of @supabase/supabase-js 2.109.0 and the packages that it is made of.
//
// For verdicts: `getUser`, `getSession`, `getClaims`.
// Not recognised: row-level security; the redirects of its Nuxt module.
// Recognised: tables; `rpc`, as a stored routine. Storage, Auth and Functions are external calls.
// Not recognised: tables embedded in a `select`; Realtime subscriptions as entry points.
import type { EffectRule } from '../../model/rules.ts';
import type { Orm } from '../families/tables/orm.ts';
import { supabaseAccess } from './sign-in/sessions.ts';

const request = (target: string, call: string | string[]): EffectRule => ({
  call,
  category: 'external_call',
  target,
  operation: '{member}',
});

export const supabase: Orm = {
  name: 'supabase',
  sorts: [
    {
      sort: 'client',
      path: [
        // Deno writes the package as `npm:…@2`, `jsr:…` or a URL.
        '<*@supabase/supabase-js*>.createClient()',
        '<*@supabase/supabase-js*>.SupabaseClient#',
        '<@supabase/{ssr,auth-helpers-*}>.{create*Client,useSupabaseClient}()',
        '<@supabase/auth-helpers-*>.SupabaseClient#',
        '<@supabase/postgrest-js>.PostgrestClient#',
        '$client.schema()',
      ],
    },
    { sort: 'storage', path: ['$client.storage', '$storage.{setHeader,throwOnError}()'] },
    { sort: 'bucket', path: ['$storage.from()', '$bucket.{setHeader,throwOnError}()'] },
    { sort: 'channel', path: ['$client.channel()', '$channel.{on,subscribe}()'] },
  ],
  access: supabaseAccess,
  harmless: [
    '$client.{getChannels,removeChannel,removeAllChannels}',
    '$bucket.getPublicUrl',
    '$channel.{unsubscribe,presenceState}',
  ],
  builders: [
    {
      id: 'query',
      call: '$client.from',
      table: '{arg0}',
      steps: {
        insert: { operation: 'INSERT' },
        update: { operation: 'UPDATE' },
        upsert: { operation: 'UPSERT' },
        delete: { operation: 'DELETE' },
      },
    },
  ],
  requests: [{ call: '$client.functions.invoke', url: 'arg0', method: 'arg1.method|=POST', base: '=/functions/v1' }],
  effects: [
    // With `get` or `head` the function runs in a transaction that can only read.
    { call: '$client.rpc', category: 'sql', target: 'CALL {arg0|=*}', unless: { '{arg2.get|arg2.head}': '^true$' } },
    request('Supabase Storage', [
      '$storage.{createBucket,updateBucket,emptyBucket,deleteBucket,getBucket,listBuckets,purgeBucketCache}',
      `$bucket.{upload,uploadToSignedUrl,update,move,copy,remove,purgeCache,download,exists,info,list,listV2,
        createSignedUrl,createSignedUrls,createSignedUploadUrl}`,
    ]),
    {
      ...request('Supabase Auth', ['$client.auth.*', '$client.auth.{admin,mfa}.*']),
      unless: { '{member}': '^(getSession|onAuthStateChange|\\w+AutoRefresh)$' },
    },
    { ...request('Supabase Functions', '$client.functions.invoke'), operation: '{arg0|member}' },
    {
      call: '$channel.{send,httpSend,track,untrack}',
      category: 'websocket_send',
      target: '{arg0.event}',
      operation: '{member}',
    },
  ],
};
