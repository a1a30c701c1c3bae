// Checked against the types of @redis/client 6.4.0.
// The commands are flagged `write` in @ioredis/commands 2.4.0.
import type { LibraryRules } from '../../model/rules.ts';
import { anyOf } from '../families/tables/effects.ts';

/** As node-redis spells them. It also takes them in upper case, and ioredis in lower case. */
const WRITES =
  `set setEx pSetEx setNX mSet mSetNX getSet getDel getEx append setRange setBit del unlink rename renameNX copy
  incr incrBy incrByFloat decr decrBy expire expireAt pExpire pExpireAt persist flushAll flushDb
  hSet hSetNX hmSet hDel hIncrBy hIncrByFloat hExpire lPush lPushX rPush rPushX lPop rPop blPop brPop lSet lRem lTrim lInsert
  lMove blMove rPopLPush brPopLPush sAdd sRem sPop sMove sDiffStore sInterStore sUnionStore zAdd zRem zIncrBy zPopMin zPopMax
  zRemRangeByScore zRemRangeByRank zRemRangeByLex zUnionStore zInterStore pfAdd pfMerge geoAdd xAdd xDel xTrim
  hExpireAt hpExpire hpExpireAt hPersist hSetEx hGetDel hGetEx lmPop blmPop zmPop bzmPop bzPopMin bzPopMax zDiffStore
  zRangeStore bitOp bitField geoSearchStore xAck xClaim xAutoClaim swapDb`.split(/\s+/);
const READS =
  `get mGet getBuffer getRange strLen exists type ttl pTTL keys scan* dbSize info time watch unwatch select defineCommand
  hGet hGetAll hmGet hKeys hVals hLen hExists hScan* lRange lLen lIndex lPos sMembers sIsMember smIsMember sCard sScan*
  sRandMember sInter sUnion sDiff zRange zRangeBy* zRangeWithScores zRevRange* zScore zCard zCount zRank zRevRank zScan*
  pfCount getBit bitCount xRange xRevRange xLen subscribe pSubscribe unsubscribe pUnsubscribe`.split(/\s+/);
const spellings = (names: string[]): string =>
  anyOf(names.flatMap((name) => [name, name.toLowerCase(), name.toUpperCase()]));
const WRITE = spellings(WRITES);
const READ = spellings(READS);
const pubSub = { kind: 'pubsub', channel: 'redis' };

export const redis: LibraryRules = {
  name: 'redis',
  sorts: [
    { sort: 'package', path: ['<redis>', '<@redis/client>'] },
    {
      sort: 'nodeRedis',
      path: [
        '$package.{createClient,createCluster,createClientPool,createSentinel}()',
        '$package.{RedisClient,RedisClientType,RedisClusterType}#',
        '$nodeRedis.{on,connect,duplicate}()',
      ],
    },
    {
      sort: 'client',
      path: [
        '<ioredis>#',
        '<ioredis>.{Redis,Cluster,Pipeline,ChainableCommander}#',
        '<@upstash/redis>.Redis#',
        '<@upstash/redis>.Redis.fromEnv()',
        '<@vercel/kv>.kv',
      ],
    },
    { sort: 'client', path: ['$nodeRedis', '$client.{on,duplicate}()'] },
    // Only in a batch does a command return something that takes more commands.
    { sort: 'batch', path: ['$client.{multi,pipeline}()', '$batch.*()'] },
  ],
  harmless: [
    `$client.${READ}`,
    `$batch.${READ}`,
    '$batch.{exec,execAsPipeline,discard}',
    '$client.json.{get,mGet,type}',
  ],
  effects: [
    {
      call: [`$client.${WRITE}`, `$batch.${WRITE}`, '$client.json.{set,del,merge}'],
      category: 'cache_mutation',
      target: '{arg0}',
      operation: '{member}',
    },
  ],
  publishes: [{ ...pubSub, call: '$client.publish', key: '{arg0}', category: 'queue_publish' }],
  subscribes: [
    // In ioredis the second argument only hears that the subscription began.
    {
      ...pubSub,
      call: '$nodeRedis.{subscribe,pSubscribe}',
      key: '{arg0}',
      handlers: 'arg1',
      category: 'message_consumer',
    },
    {
      ...pubSub,
      call: '$client.on',
      when: { '{arg0}': '^p?message$' },
      handlers: 'arg1',
      category: 'message_consumer',
    },
  ],
};
