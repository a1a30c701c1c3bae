// Checked against the types of redis 6.4.0, ioredis 6.2.0, @upstash/redis 1.41.1, bun-types 1.4.5.
//
// redis, ioredis, Upstash, Bun's Redis client, cache-manager, keyv, node-cache: writes, with the key; Redis's modules,
// raw commands, publish and subscribe. A Lua script is a write unless its text only reads.
// Not recognised: the keys of a script beyond its first.
import type { Library } from '../../engine/library.ts';
import { methodsFor, MODULE_READS, MODULE_WRITES, OTHER_WRITES, READS, WRITES } from './commands.ts';
import { addNamedScripts, scanRawCommands, SCRIPT_KEY } from './raw.ts';

const MODULES = '.{json,ft,ts,bf,cf,cms,topK,tDigest}';
const on = (commands: string, module = ''): string[] => {
  const methods = methodsFor(commands);
  return [`$client${module}.${methods}`, `$batch${module}.${methods}`];
};
const write = { category: 'cache_mutation', operation: '{member}' } as const;
const READING = 'get|list|info|exists|help|whoami|users|getuser|cat|nodes|slots|shards|keyslot|stats|dump|scan';
const pubSub = { kind: 'pubsub', channel: 'redis' };

export const redis: Library = {
  name: 'redis',
  sorts: [
    { sort: 'package', path: ['<redis>', '<@redis/client>'] },
    {
      sort: 'nodeRedis',
      path: [
        '$package.{createClient,createCluster,createClientPool,createSentinel}()',
        '$package.{RedisClient,RedisClientType,RedisClusterType}#',
        '$nodeRedis.{on,connect,duplicate,withAbortSignal,withTypeMapping,withCommandOptions,asap,legacy,createPool}()',
        '<bun>.redis',
        '<bun>.RedisClient#',
        '<global>.Bun.redis',
        '<global>.Bun.RedisClient#',
      ],
    },
    {
      sort: 'client',
      path: [
        '<ioredis>#',
        '<ioredis>.{Redis,Cluster,Pipeline,ChainableCommander}#',
        '<@upstash/redis*>.Redis#',
        '<@upstash/redis*>.Redis.fromEnv()',
        '<@vercel/kv>.kv',
      ],
    },
    { sort: 'client', path: ['$nodeRedis', '$client.{on,duplicate}()'] },
    // Only in a batch does a command return something that takes more commands.
    { sort: 'batch', path: ['$client.{multi,MULTI,pipeline}()', '$batch.*()', `$batch${MODULES}.*()`] },
    { sort: 'script', path: '$client.createScript()' },
  ],
  harmless: [
    ...on(READS),
    ...on(MODULE_READS, MODULES),
    '$batch.{execAsPipeline,execTyped}',
    `$client.{scanStream,hscanStream,sscanStream,zscanStream,scanBufferStream,hscanBufferStream,sscanBufferStream,
      zscanBufferStream,addBuiltinCommand,createBuiltinCommand,getBuiltinCommands,handleReconnection,recoverFromFatalError,
      silentEmit,use,onclose,onconnect}`,
    ...on('ping quit multi defineCommand'),
  ],
  effects: [
    { ...write, call: [...on(WRITES), ...on(MODULE_WRITES, MODULES)], target: '{arg0}' },
    { ...write, call: on(OTHER_WRITES) },
    { ...write, call: on('evalSha fCall'), target: SCRIPT_KEY },
    { ...write, call: '$script.{eval,evalsha,exec}', target: '{arg0}' },
    { ...write, call: on('sort geoRadius geoRadiusByMember'), when: { '{arg1..|arg1.$keys}': '^(store|STORE)' } },
    // In ioredis, Upstash and Bun the first argument of these is a subcommand.
    {
      ...write,
      call: on('acl bless cluster config debug function hImport module script xGroup'),
      when: { '{arg0|=*}': `^(?!(${READING}|${READING.toUpperCase()})$)` },
    },
  ],
  publishes: [{ ...pubSub, call: on('publish sPublish'), key: '{arg0}', category: 'queue_publish' }],
  subscribes: [
    // In ioredis the second argument only hears that the subscription began.
    {
      ...pubSub,
      call: '$nodeRedis.{subscribe,pSubscribe,sSubscribe}',
      key: '{arg0}',
      handlers: 'arg1',
      category: 'message_consumer',
    },
    {
      ...pubSub,
      call: '$client.on',
      when: { '{arg0}': '^[ps]?message$' },
      handlers: 'arg1',
      category: 'message_consumer',
    },
  ],
  scan: scanRawCommands,
  join: addNamedScripts,
};
