// The calls that send an operation: those of Apollo Client, urql, graphql-request and Relay, generated ones, and plain posts.
// Recognised: an operation links to its root fields. Tags, strings, `.graphql` files, and generated documents and
// hooks, even absent ones.
// Not recognised: persisted queries, `TypedDocumentString`.
import type { LibraryValue, Site } from '../../../flow/api.ts';
import { isGraphqlOperation } from '../../../model/graphql-text.ts';
import { makerOf, memberName } from '../../engine/calls.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { globPattern } from '../../engine/paths.ts';
import { askedOf, CLIENTS, OPERATIONS, originOf, SENDS } from '../../families/graphql/operations.ts';
import { parseText } from '../../families/graphql/syntax.ts';
import type { Operation } from '../../families/graphql/syntax.ts';
import { Evaluator } from '../../families/requests/evaluator.ts';
import { libraryValueOf } from '../../families/requests/terms.ts';
import type { Run, Term } from '../../families/requests/terms.ts';
import { textsOf } from '../../families/requests/texts.ts';
import { traceRequest } from '../../families/requests/trace.ts';
import { named, operationsIn } from './documents.ts';
import { CLIENT_PACKAGES, NAME } from './names.ts';

const IS_CLIENT = globPattern(CLIENT_PACKAGES);
const POSTS = globPattern(['global', 'axios', 'ky', 'ofetch', 'got', 'undici', '*-fetch', '@angular/common']);
const POSTING = /^(?:\$?fetch|ofetch|post|request|)$/;
/** They send at once. */
const SENDING =
  /^(?:use(?:Suspense|Background|LazyLoad|Async)?Query|useSubscription|query|mutate|mutation|subscribe|subscription|watch|watchQuery|fetch|(?:raw)?[rR]equest|(?:query|mutation|subscription)Store|commitMutation|fetchQuery|requestSubscription)$/;
/** What a hook returns sends when one of these is called. */
const HOOK = /^use\w*(?:Query|Mutation|Subscription)$/;
const TRIGGER = /^(?:[01]|mutate|mutateAsync|execute(?:Mutation|Query)|load|refetch|fetchMore)$/;
const GENERATED_HOOK = /^use(\w+?)(Lazy|Suspense)?(Query|Mutation|Subscription)$/;
const MAKES_CLIENT = /^(?:ApolloClient|(?:create|Batch)?(?:Http|Upload)Link|createClient|Client|GraphQLClient)$/;
const CALLBACKS = ['onCompleted', 'onError', 'update'];
const MAX_LINK_DEPTH = 6;
/** The join takes it away from a request that it links. */
const EXTERNAL = { category: 'external_call', target: '', operation: 'GRAPHQL', rule: SENDS } as const;

interface Sent {
  operations: Operation[];
  urls: string[];
}

/** The callbacks among a mutation's options run when it is sent, and not when its hook is made. */
export function prepareClients(feedback: Feedback): void {
  const { flow } = feedback;
  feedback.onCall(
    NAME,
    ['<@apollo/*>.useMutation().0', '<@vue/apollo-composable>.useMutation().mutate'],
    ({ site }, _, { call }) => {
      for (const name of CALLBACKS) flow.link(site, flow.option(call?.args.cells[1], name), [], 'mutation');
    },
  );
}

export function scanClients(file: FileScan): void {
  const { flow } = file;
  for (const text of file.unit.facts.flow.strings.filter(isGraphqlOperation))
    for (const operation of parseText(text).operations) file.emit(OPERATIONS, { ...operation, file: file.path });
  for (const site of file.frames.flatMap((frame) => flow.sites(frame))) {
    const call = flow.libraryCall(site);
    const callees = call ? flow.callees(call) : [];
    const own = callees.filter((callee) => IS_CLIENT.test(callee.package));
    if (own.some((callee) => MAKES_CLIENT.test(memberName(callee)))) addClient(file, site);
    if (site.fact.kind !== 'call') continue;
    // A client that is not followed, such as Vue's `this.$apollo`, is known by what it is given.
    const isUnknown = !call && !flow.callsProject(site) && SENDING.test(site.fact.name ?? '');
    const isOwn = own.some((callee) => sends(file, callee));
    const isOther = callees.some((callee) => isPost(callee) || (isGenerated(file, callee) && sends(file, callee)));
    if (!isOwn && !isUnknown && !isOther) continue;
    const operations = addSender(file, site);
    const isLocal = operations.length > 0 && operations.every(({ type, fields }) => type !== '' && fields.length === 0);
    if (isOwn && !isLocal)
      file.addEffect({ frame: site.frame, line: site.fact.line, call }, { ...EXTERNAL, callee: site.fact.text });
  }
}

function isPost(callee: LibraryValue): boolean {
  return POSTS.test(callee.package) && POSTING.test(memberName(callee));
}

/** It comes from a file that is not there, or is imported automatically. */
function isGenerated({ project }: FileScan, callee: LibraryValue): boolean {
  return callee.package === 'global' || !project.modelledPackages.has(callee.package);
}

function sends(file: FileScan, callee: LibraryValue): boolean {
  const name = memberName(callee);
  const maker = callee.path.kind === 'member' ? makerOf(callee.path.of) : undefined;
  const makers = maker ? file.flow.callees(maker).map(memberName) : [];
  if (makers.some((it) => HOOK.test(it))) return TRIGGER.test(name);
  // What follows a request, as `subscribe` does, only reads its answer.
  if (makers.some((it) => SENDING.test(it)) || isRead(callee)) return false;
  const [, , lazy, kind] = GENERATED_HOOK.exec(name) ?? [];
  const isGeneratedQuery =
    !IS_CLIENT.test(callee.package) && kind !== undefined && kind !== 'Mutation' && lazy !== 'Lazy';
  const isDefault = callee.path.kind === 'import' && callee.package === 'graphql-request';
  return SENDING.test(name) || isGeneratedQuery || isDefault || makers.includes('getSdk');
}

/** `watchQuery(…).valueChanges.subscribe` and `query(…).pipe(…).subscribe`. */
function isRead({ path }: LibraryValue): boolean {
  if (path.kind !== 'member' || path.name !== 'subscribe') return false;
  return memberName(path.of) === 'valueChanges' || makerOf(path.of)?.site.fact.name === 'pipe';
}

/** Returns what it may send. */
function addSender(file: FileScan, site: Site): Operation[] {
  const found: Operation[] = [];
  traceRequest(file, site, SENDS, (on, run) => {
    const sent = on.callees(run, site).map((callee) => sentBy(file, on, run, site, callee));
    const all = sent.length > 0 ? sent : [givenTo(file, on, run, site)];
    found.push(...all.flatMap(({ operations }) => operations));
    return all.flatMap(({ operations, urls }) => operations.flatMap((it) => askedOf(it, originOf(file.project, urls))));
  });
  return found;
}

function sentBy(file: FileScan, on: Evaluator, run: Run, site: Site, callee: Term): Sent {
  const of = callee.kind === 'member' ? callee.of : undefined;
  const name = callee.kind === 'member' ? callee.name : '';
  const [maker] = of?.kind === 'made' ? on.callees(of.run, of.site) : [];
  const makerName = maker?.kind === 'member' ? maker.name : '';
  if (of?.kind === 'made' && HOOK.test(makerName)) {
    const { operations } = givenTo(file, on, of.run, of.site);
    return { operations: operations.length > 0 ? operations : generated(makerName), urls: [] };
  }
  const given = givenTo(file, on, run, site);
  const urls = [...given.urls, ...(of ? urlsIn(on, [of]) : [])];
  if (given.operations.length > 0) return { ...given, urls };
  // A generated service of Angular holds its document, and a generated SDK has a method for each.
  const held = operationsIn(file, on, on.field(on.value(run, site.fact.receiver), 'document', true));
  const service = of && libraryValueOf(of)?.path;
  const [, className] = /^(\w+)GQL$/.exec(service?.kind === 'instance' ? memberName(service.of) : '') ?? [];
  const byName = className ?? (makerName === 'getSdk' ? name : undefined);
  return { operations: [...held, ...(byName === undefined ? generated(name) : [named(byName)])], urls };
}

function generated(hook: string): Operation[] {
  const [, name] = GENERATED_HOOK.exec(hook) ?? [];
  return name === undefined || /^(?:Lazy|Suspense)$/.test(name) ? [] : [named(name)];
}

/** The document is the first argument, or else the second, after a URL or an environment. */
function givenTo(file: FileScan, on: Evaluator, run: Run, site: Site): Sent {
  const first = on.argument(run, site, 0);
  const operations = operationsIn(file, on, first);
  if (operations.length > 0) return { operations, urls: textsOf(on, on.field(first, 'url', true).filter(isWritten)) };
  const second = takesSecond(site) ? operationsIn(file, on, on.argument(run, site, 1)) : [];
  return { operations: second, urls: second.length > 0 ? urlsIn(on, first) : [] };
}

/** After a hook's document come variables, where a `query` is the text of a search. */
function takesSecond({ fact }: Site): boolean {
  return !/^use[A-Z]/.test(fact.name ?? fact.text);
}

function isWritten(term: Term): boolean {
  return term.kind !== 'unknown' && !(term.kind === 'member' && term.of.kind === 'unknown');
}

/** A URL, or those in the options of a client and of its links. */
function urlsIn(on: Evaluator, terms: Term[], depth = 0): string[] {
  return terms.filter(isWritten).flatMap((term) => {
    if (term.kind === 'text' || term.kind === 'member') return textsOf(on, [term]);
    const inner =
      term.kind === 'made'
        ? on.argument(term.run, term.site, 0)
        : ['uri', 'url', 'link', 'baseURL'].flatMap((name) => on.field([term], name, true));
    return depth < MAX_LINK_DEPTH ? urlsIn(on, inner, depth + 1) : [];
  });
}

/** A hook does not say which client it uses, so the clients near it count. */
function addClient(file: FileScan, site: Site): void {
  const on = new Evaluator(file.flow, site.frame);
  const urls = urlsIn(on, on.argument(on.anyRun(site.frame), site, 0)).filter((url) => !url.includes('{'));
  if (urls.length > 0) file.emit(CLIENTS, { file: file.path, origin: originOf(file.project, urls) });
}
