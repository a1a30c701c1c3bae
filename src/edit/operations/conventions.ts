// Names that the language, a framework or a tool gives a meaning to.
import type { Family } from '../../compiler/editing/family.ts';
import { decoratorsOf } from '../../compiler/editing/member-doubts.ts';
import { roleOf } from '../../compiler/editing/roles.ts';
import { problemOf } from '../../compiler/editing/sites.ts';
import { symbolsNamedBy, type Target } from '../../compiler/editing/targets.ts';
import type { Problem } from '../../model/edits.ts';
import { moduleId } from '../../model/symbols.ts';
import type { StoredSymbol } from '../../store/rows.ts';
import type { Draft } from './draft.ts';

/** The language and Node call these on any object. */
const PROTOCOL = /^(?:then|toString|toLocaleString|valueOf|toJSON)$/;
const HOOK = new RegExp(
  `^(?:${[
    'ng(?:On[A-Z]\\w+|DoCheck|After\\w+)',
    'on(?:Module|Application)[A-Z]\\w+|beforeApplicationShutdown',
    '(?:connected|disconnected|adopted|attributeChanged)Callback|observedAttributes',
    'component(?:Did|Will)\\w+|shouldComponentUpdate|getDerivedStateFrom\\w+|getInitialProps',
  ].join('|')})$`,
);
/** What libraries ask of the loggers, stores, plugins and guards that they are given. */
const ADAPTER_METHOD =
  /^(?:log|info|warn|error|debug|verbose|get|set|delete|destroy|touch|write|apply|install|use|validate|transform|intercept|catch|resolve|process|execute|handle\w*|can[A-Z]\w+)$/;
/** Exports that routers, loaders and hosts look for. */
const LOADED_EXPORT = new RegExp(
  `^(?:${[
    'GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|get(?:ServerSideProps|StaticProps|StaticPaths)',
    'generate(?:Metadata|StaticParams|Viewport)|auto(?:Prefix|Config|Hooks)|prefixOverride|onRequest(?:[A-Z]\\w+)?',
    'handler|lambdaHandler|activate|deactivate|mochaHooks',
  ].join('|')})$`,
);
/** Files whose exports something outside the project reads by name. */
const LOADED_FILE =
  /(?:^|\/)(?:(?:app|pages|migrations?|seed(?:s|ers)?)\/|(?:middleware|proxy|instrumentation|gulpfile|knexfile|gatsby-\w+|\.\w+rc)\.\w+$|[^/]+\.(?:config|conf|stories|story)\.\w+$)/;
const FILE_ROUTE = /(?:^|\/)(?:routes\/|root\.\w+$|\+(?:page|layout|server)\b|hooks\.(?:server|client)\.)/;
const ROUTE_EXPORT =
  /^(?:load|loader|clientLoader|actions?|clientAction|meta|links|headers|handle|prerender|ssr|csr|ErrorBoundary|Route)$/;
/** These make a field, a column, a table or a binding out of the name, unless they are given another. */
const NAMING_DECORATOR =
  /^(?:Query|Mutation|Subscription|Resolve(?:Field|Property)|FieldResolver|Field|\w*Column|Prop|Expose|Input|Output|Emit|Grpc\w*Method|Entity|ViewEntity|Table|(?:Object|Input|Interface)Type)$/;
/** Decorators that only route or wrap: the method may have any name. */
const ROUTING_DECORATOR =
  /^(?:Get|Post|Put|Patch|Delete|Options|Head|All|Sse|Cron|Interval|Timeout|On[A-Z]\w*|Process|SubscribeMessage|(?:Message|Event)Pattern|HostListener|(?:Before|After)[A-Z]\w+)$/;

/** The indexed symbols that the family's sites declare. */
export function declaredSymbols(draft: Draft, family: Family): StoredSymbol[] {
  return symbolsNamedBy(family).flatMap((id) => draft.store.graph.symbol(draft.indexedId(id)) ?? []);
}

export function conventionsOfName(draft: Draft, family: Family): Problem[] {
  const { name, isMember } = family;
  const { behaviour } = draft.store;
  const conventional = new Set(behaviour.conventional());
  const decorators = decoratorsOf(family);
  const isRouted = decorators.some((it) => ROUTING_DECORATOR.test(it.name));
  const entries = behaviour.entries();
  const isCalled = family.sites.some((site) => roleOf(site) === 'access');
  const reasonOf = ({ id, kind, hidden }: StoredSymbol): string | false => {
    if (kind === 'interface' || kind === 'type') return false;
    if (entries.some((it) => it.symbol === id && it.rule === 'settings/entries'))
      return 'the settings list it as an entry point';
    if (!isMember)
      return (
        isLoadedExport(draft, family, name, conventional) &&
        `a framework or a tool may look for an export named "${name}"`
      );
    if (PROTOCOL.test(name) || HOOK.test(name)) return `"${name}" is called by name, by the language or a framework`;
    const entry = entries.find((it) => it.symbol === id && it.rule.startsWith('trpc/'));
    if (entry) return `its name is part of ${entry.label}`;
    const isOffered =
      conventional.has(id) &&
      !isRouted &&
      !hidden &&
      !entries.some((it) => it.symbol === id && it.category === 'public_export');
    return (
      isOffered &&
      (!isCalled || ADAPTER_METHOD.test(name)) &&
      'code outside the project is given its object, and may call it by name'
    );
  };
  return [
    ...declaredSymbols(draft, family).flatMap((symbol) => at(symbol, reasonOf(symbol))),
    ...decorators
      .filter((it) => NAMING_DECORATOR.test(it.name) && !it.hasText)
      .map((it) => problemOf(it.site, `@${it.name} takes a name from it`)),
  ];
}

export function conventionsOfNewName(draft: Draft, family: Family, to: string): Problem[] {
  const isLoaded = family.exporters.some(
    (path) => (LOADED_FILE.test(path) && LOADED_EXPORT.test(to)) || (FILE_ROUTE.test(path) && ROUTE_EXPORT.test(to)),
  );
  const isCalled = family.isMember ? PROTOCOL.test(to) || HOOK.test(to) : to === 'then' && family.exporters.length > 0;
  const reason = (isLoaded || isCalled) && `the language or a framework gives "${to}" a meaning here`;
  return declaredSymbols(draft, family).flatMap((symbol) => at(symbol, reason));
}

/** What runs with no caller in the project, whatever its name. */
export function usesByFrameworks(draft: Draft, target: Target): Problem[] {
  const { graph, behaviour } = draft.store;
  const symbol = graph.symbol(draft.indexedId(target.id));
  if (!symbol) return [];
  const entry = behaviour.entries().find((it) => it.symbol === symbol.id && it.category !== 'public_export');
  if (entry) return at(symbol, `it handles ${entry.label}`);
  const isLoaded = !symbol.exported || symbol.kind === 'class' || LOADED_FILE.test(symbol.file);
  const isPublic = behaviour.entries().some((it) => it.category === 'public_export' && it.file === symbol.file);
  return at(
    symbol,
    isLoaded &&
      !isPublic &&
      behaviour.conventional().includes(symbol.id) &&
      'a framework or a tool uses it by convention',
  );
}

function isLoadedExport(draft: Draft, { exporters, sites }: Family, name: string, conventional: Set<string>): boolean {
  const tests = new Set(draft.scan.files.filter(({ isTest }) => isTest).map(({ path }) => path));
  const isImported = sites.some(({ file }) => !exporters.includes(file.path) && !tests.has(file.path));
  const isTaken = (path: string): boolean =>
    LOADED_FILE.test(path) && conventional.has(moduleId(path)) && (!isImported || LOADED_EXPORT.test(name));
  const isAsked = (path: string): boolean =>
    !isImported && (LOADED_EXPORT.test(name) || (FILE_ROUTE.test(path) && ROUTE_EXPORT.test(name)));
  return exporters.some((path) => isTaken(path) || isAsked(path));
}

function at({ file, startLine }: StoredSymbol, message: string | false): Problem[] {
  return message === false ? [] : [{ file, line: startLine, message }];
}
