// Checked against the types and the loader of firebase-functions 7.4.1.
// Cloud Functions for Firebase, in both versions. Each is deployed under the name of its export.
//
// Recognised: `onRequest` and `onCall` under the export's name and groups, triggers and schedules.
// Not recognised: functions exported in a loop.
// For verdicts: `auth` in `onCall`, `verifyIdToken`, the library's `authPolicy`.
// Not recognised: `invoker`; App Check.
import { libraryInstance } from '../../flow/api.ts';
import type { LibraryCall, Value } from '../../flow/api.ts';
import type { EntryCategory } from '../../model/behaviour.ts';
import { makerOf, memberName } from '../engine/calls.ts';
import type { FileScan } from '../engine/file-scan.ts';
import { rowKind } from '../engine/findings.ts';
import type { Library } from '../engine/library.ts';
import type { Shape } from '../families/access/rules.ts';
import type { Runs } from '../families/access/task.ts';
import { RETURNS, returnsOf } from '../families/routing/responses.ts';
import { PREFIXES } from '../families/routing/router-rows.ts';
import { addMount, addRoute, routerOf } from '../families/routing/routers.ts';
import { routersIn } from '../families/routing/uses.ts';
import { EXPRESS_ACCESS } from './express.ts';

const PACKAGE = 'firebase-functions';
const RULE = 'firebase-functions/function';
const MAX_GROUPS = 2;
const CALL: Shape = { $rest: 'data', auth: 'absent', rawRequest: '$request' };
/** Each function is a router, whose prefix is its name. */
const NAMES = rowKind<{ router: string; name: string; isOwn: boolean }>('firebase-functions/names');
/** By the names on the way to the call, such as `firestore document onCreate`. The first that matches counts. */
const TRIGGERS: [RegExp, EntryCategory, word: string][] = [
  [/\bon(?:Schedule|Run)$/, 'cron_job', 'cron'],
  [/\b(?:firestore|database)\b|\bon(?:Document|Value)/, 'database_trigger', ''],
  [/\bstorage\b|\bonObject/, 'file_watcher', ''],
  [/\b(?:auth|identity)\b|\bbefore[A-Z]/, 'lifecycle_hook', ''],
  [/\bon[A-Z]\w+$/, 'message_consumer', ''],
];

export const firebaseFunctions: Library = {
  name: PACKAGE,
  packages: [PACKAGE],
  sorts: [{ sort: 'express:response', path: '<firebase-functions>.Response#' }],
  access: {
    objects: EXPRESS_ACCESS.objects ?? {},
    steps: {
      ...EXPRESS_ACCESS.steps,
      // The first version gives the data and a context, and the second one request that has both.
      callable: { params: [CALL, CALL], passes: 'always' },
    },
  },
  prepare({ flow }) {
    const response = flow.constant(libraryInstance(PACKAGE, 'Response'));
    flow.onLibraryCall(({ site, args }, callee) => {
      if (callee.package !== PACKAGE || memberName(callee) !== 'onRequest' || !flow.first(site, RULE)) return;
      flow.watch(args.cells.at(-1), (handler) => handler.kind === 'closure' && flow.supply(handler, 1, response));
    });
  },
  scan(file) {
    for (const { name, call } of functionsIn(file, file.module.exports, [])) {
      const isOwn = call.site.frame.fn.unit === file.unit;
      file.emit(NAMES, { router: file.idOf(call), name, isOwn });
      if (isOwn) addFunction(file, name, call);
    }
  },
  join(found) {
    // The outermost file that exports a function names it, and each group on the way only makes the name longer.
    const rows = found
      .rows(NAMES)
      .toSorted((a, b) => Number(b.isOwn) - Number(a.isOwn) || a.name.length - b.name.length);
    for (const { router, name } of rows) found.emit(PREFIXES, { router, prefixes: [`/${name}`], replaces: true });
  },
};

/** An object among the exports is a group, whose name comes before those of its functions. */
function functionsIn(file: FileScan, holder: Value, groups: string[]): { name: string; call: LibraryCall }[] {
  const { flow } = file;
  return flow.fieldNames(holder).flatMap((name) =>
    flow.field(holder, name).flatMap((value) => {
      if (value.kind === 'object' && groups.length < MAX_GROUPS) return functionsIn(file, value, [...groups, name]);
      const call = value.kind === 'library' && value.package === PACKAGE ? makerOf(value) : undefined;
      return call ? { name: [...groups, name].join('-'), call } : [];
    }),
  );
}

function addFunction(file: FileScan, name: string, call: LibraryCall): void {
  const { flow } = file;
  const { site } = call;
  const values = flow.values(call.args.cells.at(-1));
  const { names, details } = wayTo(file, call.result);
  const at = { frame: site.frame, line: site.fact.line, site, path: '' };
  const own = file.idOf(call);
  const method = names.at(-1) ?? '';
  if (method === 'onRequest' || method.startsWith('onCall')) {
    const routers = values.flatMap((value) => routersIn(file, value));
    for (const router of routers) addMount(file, own, routerOf(file, router), at);
    const route = method === 'onRequest' ? { method: 'ALL' } : { method: 'POST', runs: callable(file, call) };
    if (routers.length === 0) addRoute(file, own, { ...at, ...route, steps: [values], rule: RULE });
    if (method === 'onCall') for (const effect of returnsOf(file, values, RULE)) file.emit(RETURNS, effect);
    return;
  }
  const [, category, word] = TRIGGERS.find(([pattern]) => pattern.test(names.join(' '))) ?? [];
  const handler = category && file.handler(values, site);
  if (handler)
    file.addEntry({ ...at, category, label: `${word || method} ${details.at(-1) ?? name}`, handler, rule: RULE });
}

/** The library's own policies, such as `isSignedIn()`, all need a user. */
function callable(file: FileScan, call: LibraryCall): Partial<Runs> {
  const policies = file.read.values({ call }, 'arg0.authPolicy');
  if (policies.length === 0) return { protocol: 'callable' };
  return { says: policies.every((it) => it.kind === 'library' && it.package === PACKAGE) ? 'required' : 'unknown' };
}

/** The members from the import to a value, and the paths, topics or schedules that were given on the way. */
function wayTo(file: FileScan, value: Value | undefined): { names: string[]; details: string[] } {
  const { flow } = file;
  if (value?.kind !== 'library') return { names: [], details: [] };
  const { path } = value;
  if (path.kind === 'member') {
    const { names, details } = wayTo(file, path.of);
    return { names: [...names, path.name], details };
  }
  if (path.kind !== 'result') return { names: [value.specifier], details: [] };
  const { names, details } = wayTo(file, flow.callees(path.call)[0]);
  const given = /^(?:region|timeZone)$/.test(names.at(-1) ?? '') ? [] : flow.values(path.call.args.cells[0]);
  const options = given.flatMap((it) =>
    ['schedule', 'document', 'ref', 'topic', 'bucket'].flatMap((key) => flow.field(it, key)),
  );
  return { names, details: [...details, ...flow.texts([...given, ...options])] };
}
