// Names and files that the language, a framework or a tool gives a meaning to.

function oneOf(...patterns: string[]): RegExp {
  return new RegExp(`^(?:${patterns.join('|')})$`);
}

/** Members that the language, the host or a framework calls on whatever object has them. */
export const CALLED_BY_NAME = oneOf(
  'then|toString|toLocaleString|valueOf|toJSON|handleEvent',
  'ng(?:On[A-Z]\\w+|DoCheck|After\\w+)',
  'on(?:Module|Application)[A-Z]\\w+|beforeApplicationShutdown',
  '(?:connected|disconnected|adopted|attributeChanged)Callback|observedAttributes',
  'component(?:Did|Will)\\w+|shouldComponentUpdate|getDerivedStateFrom\\w+|getInitialProps',
);

/** Frameworks call methods so named on a decorated class, which need not declare that it has them. */
export const NAMED_LIKE_A_HOOK =
  /^(?:(?:ng|on|before|after|handle|can|will|did)[A-Z]|(?:use|configure|intercept|transform|validate|catch|resolve|render)$)/;

/** What libraries ask of the loggers, stores, plugins and guards that they are given. */
export const ADAPTER_METHOD = oneOf(
  'log|info|warn|error|debug|verbose|get|set|delete|destroy|touch|write|apply|install|use',
  'validate|transform|intercept|catch|resolve|process|execute|handle\\w*|can[A-Z]\\w+',
);

/** Exports that routers, loaders and hosts look for. */
export const LOADED_EXPORT = oneOf(
  'GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|get(?:ServerSideProps|StaticProps|StaticPaths)',
  'generate(?:Metadata|StaticParams|Viewport)|auto(?:Prefix|Config|Hooks)|prefixOverride|onRequest(?:[A-Z]\\w+)?',
  'handler|lambdaHandler|activate|deactivate|mochaHooks',
);

/** Files whose exports something outside the project reads by name. */
export const LOADED_FILE =
  /(?:^|\/)(?:(?:app|pages|migrations?|seed(?:s|ers)?)\/|(?:middleware|proxy|instrumentation(?:-client)?|gulpfile|knexfile|gatsby-\w+|\.\w+rc)\.\w+$|[^/]+\.(?:config|conf|stories|story)\.\w+$)/;

/** Stories, and what supports them or tests, besides the files that count as tests. */
export const STORY_OR_SUPPORT =
  /(?:^|\/)(?:\.(?:storybook|rnstorybook|ladle)|__stories__|mocks|fixtures|test-?(?:utils|helpers))\/|\.(?:stories|story|mocks|fixtures?)\.\w+$|(?:^|\/)test-?[uU]tils\.\w+$/;

export const FILE_ROUTE = /(?:^|\/)(?:routes\/|root\.\w+$|\+(?:page|layout|server)\b|hooks\.(?:server|client)\.)/;
export const ROUTE_EXPORT = oneOf(
  'load|loader|clientLoader|actions?|clientAction|meta|links|headers|handle|prerender|ssr|csr|ErrorBoundary|Route',
);

/** These make a field, a column, a table or a binding out of the name, unless they are given another. */
export const NAMING_DECORATOR = oneOf(
  'Query|Mutation|Subscription|Resolve(?:Field|Property)|FieldResolver|Field|\\w*Column|Prop|Expose|Input|Output|Emit',
  'Grpc\\w*Method|Entity|ViewEntity|Table|(?:Object|Input|Interface)Type',
);

/** Decorators that only route or wrap: the method may have any name. */
export const ROUTING_DECORATOR = oneOf(
  'Get|Post|Put|Patch|Delete|Options|Head|All|Sse|Cron|Interval|Timeout|On[A-Z]\\w*|Process|SubscribeMessage',
  '(?:Message|Event)Pattern|HostListener|(?:Before|After)[A-Z]\\w+',
);
