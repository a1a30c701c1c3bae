// Checked against the types of @supabase/supabase-js 2.109.0 and the packages that it is made of.
import type { EffectRule } from '../../model/rules.ts';
import type { Library } from '../engine/library.ts';

const FILTERS = `eq,neq,gt,gte,lt,lte,like,likeAllOf,likeAnyOf,ilike,ilikeAllOf,ilikeAnyOf,regexMatch,regexIMatch,is,isDistinct,
  in,notIn,contains,containedBy,overlaps,rangeGt,rangeGte,rangeLt,rangeLte,rangeAdjacent,textSearch,match,not,or,filter,select,
  order,limit,range,single,maybeSingle,maxAffected,csv,geojson,explain,rollback,returns,overrideTypes,stripNulls,retry,
  abortSignal,setHeader,throwOnError`;

const write = (method: string): EffectRule => ({
  call: `$table.${method}`,
  category: 'data_mutation',
  target: '{name}',
  operation: method.toUpperCase(),
});
const request = (target: string, call: string | string[]): EffectRule => ({
  call,
  category: 'external_call',
  target,
  operation: '{member}',
});

export const supabase: Library = {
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
    { sort: 'table', path: '$client.from()', name: '{arg0}' },
    {
      sort: 'query',
      path: ['$table.{select,insert,update,upsert,delete}()', '$client.rpc()', `$query.{${FILTERS}}()`],
    },
    { sort: 'storage', path: ['$client.storage', '$storage.{setHeader,throwOnError}()'] },
    { sort: 'bucket', path: ['$storage.from()', '$bucket.{setHeader,throwOnError}()'] },
    { sort: 'channel', path: ['$client.channel()', '$channel.{on,subscribe}()'] },
  ],
  clients: ['$query.*'],
  harmless: [
    '$client.{getChannels,removeChannel,removeAllChannels}',
    '$table.fetch',
    '$bucket.getPublicUrl',
    '$channel.{unsubscribe,presenceState}',
  ],
  effects: [
    ...['insert', 'update', 'upsert', 'delete'].map(write),
    { call: '$table.select', category: 'data_read', target: '{name}', operation: 'SELECT', when: { '{name}': '' } },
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
