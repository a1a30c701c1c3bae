// GraphQL's libraries are mixed freely, so they are one. Nest's resolvers are with Nest.
import type { FileScan } from '../../engine/file-scan.ts';
import type { Library } from '../../engine/library.ts';
import { pinGiven } from '../../engine/names/given.ts';
import { globPattern } from '../../engine/paths.ts';
import { routeOperations } from '../../families/graphql/operations.ts';
import { scanSchemaTexts, Schema } from '../../families/graphql/schema.ts';
import { serveFields } from '../../families/graphql/serving.ts';
import { TOPICS } from '../../families/graphql/topics.ts';
import { GRAPHQL_ACCESS } from './access.ts';
import { prepareClients, scanClients } from './clients.ts';
import { prepareMiddleware, scanMiddleware } from './middleware.ts';
import { CLIENT_PACKAGES, NAME, SERVER_PACKAGES } from './names.ts';
import { NEXUS_SORT, prepareObjectTypes, scanObjectTypes } from './object-types.ts';
import { POTHOS_SORTS, preparePothos, scanPothos } from './pothos.ts';
import { joinMaps, prepareMaps, scanMaps } from './resolver-maps.ts';
import { prepareServers, scanServers } from './servers.ts';
import { prepareTypeGraphql, scanTypeGraphql } from './type-graphql.ts';

const CALLS_BY_NAME = globPattern([...SERVER_PACKAGES, ...CLIENT_PACKAGES]);

export const graphql: Library = {
  name: NAME,
  packages: [...SERVER_PACKAGES, ...CLIENT_PACKAGES, 'type-graphql', '@nestjs/graphql'],
  sorts: [
    { sort: 'apollo', path: '<{apollo-server,apollo-server-*,@apollo/server}>.ApolloServer#' },
    {
      sort: 'pubsub',
      path: [
        '<{graphql-subscriptions,graphql-*-subscriptions,apollo-server,apollo-server-*,type-graphql,mercurius}>.*PubSub*#',
        '<{graphql-yoga,@graphql-yoga/*}>.PubSub#',
        '<{graphql-yoga,@graphql-yoga/*}>.createPubSub()',
      ],
    },
    ...POTHOS_SORTS,
    NEXUS_SORT,
  ],
  publishes: [{ ...TOPICS, call: '$pubsub.publish', key: '{arg0|arg0.topic}' }],
  access: GRAPHQL_ACCESS,
  prepare(feedback) {
    const parts = [
      prepareServers,
      prepareMaps,
      prepareMiddleware,
      prepareTypeGraphql,
      preparePothos,
      prepareObjectTypes,
    ];
    for (const prepare of [...parts, prepareClients]) prepare(feedback);
  },
  scan(file) {
    const parts = [
      scanSchemaTexts,
      scanServers,
      scanMaps,
      scanMiddleware,
      scanTypeGraphql,
      scanPothos,
      scanObjectTypes,
    ];
    for (const scan of [...parts, scanClients, pinOptions]) scan(file);
  },
  join(found) {
    const schema = new Schema(found);
    joinMaps(found, schema);
    serveFields(found, schema);
  },
  finish: routeOperations,
};

function pinOptions(file: FileScan): void {
  for (const call of file.libraryCalls) {
    const callee = file.flow.callees(call).find((it) => CALLS_BY_NAME.test(it.package));
    if (callee && call.site.fact.name !== 'publish') pinGiven(file, call, callee.package);
  }
}
