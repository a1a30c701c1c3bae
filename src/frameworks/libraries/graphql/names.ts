export const NAME = 'graphql';

/** They call the methods of the objects that they are given by name: plugins, scalars, directives, cache policies. */
export const SERVER_PACKAGES =
  `graphql graphql-tag apollo-server apollo-server-* @apollo/server @apollo/subgraph @apollo/federation
  @as-integrations/* graphql-yoga @graphql-yoga/* mercurius express-graphql koa-graphql graphql-http graphql-ws @hono/graphql-server
  graphql-tools @graphql-tools/{schema,merge,utils,load-files,mock} merge-graphql-schemas graphql-modules graphql-resolvers graphql-relay
  graphql-scalars graphql-middleware graphql-shield graphql-subscriptions graphql-*-subscriptions @pothos/* nexus @nexus/schema`.split(
    /\s+/,
  );

export const CLIENT_PACKAGES =
  `@apollo/client @apollo/client-integration-* @apollo/experimental-nextjs-app-support @apollo/react-hooks
  react-apollo apollo-client apollo-boost apollo-cache-inmemory apollo-angular @vue/apollo-composable vue-apollo urql next-urql @urql/*
  graphql-request react-relay relay-runtime`.split(/\s+/);
