// The one interpreter of rows about tables.
import type { LibraryRules } from '../../../model/rules.ts';
import type { Feedback } from '../../engine/feedback.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Library } from '../../engine/library.ts';
import { listOf, parsePath } from '../../engine/paths.ts';
import { appliers, callAppliers, rowScanner } from '../../engine/rows.ts';
import { StepScan, toBuilder } from './builders.ts';
import { checkTableRules } from './check.ts';
import { scanModel, scanRelation } from './declarations.ts';
import type { TableScan } from './entities.ts';
import { Follower } from './follow.ts';
import { scanFirings, scanHook, scanListeners } from './hooks.ts';
import { joinTables } from './join.ts';
import { Models } from './models.ts';
import type { Orm } from './orm.ts';
import { scanQuery } from './queries.ts';

type Scanner = (file: FileScan) => void;

const LISTS = ['queries', 'builders', 'models', 'relations', 'hooks', 'listeners'] as const;

/** The libraries with their rows about tables interpreted, and last, one that does so for the user's and joins them all. */
export function withTableRules(libraries: (Library | Orm)[]): Library[] {
  const joiner: Library<Scanner[]> = {
    name: 'tables',
    always: true,
    prepare(feedback) {
      const { rules } = feedback.project;
      for (const library of rules) checkTableRules(library, [...libraries, ...rules]);
      return rules.filter(isOrm).map((orm) => interpret(orm, feedback));
    },
    scan: (file, scanners) => scanners.forEach((scan) => scan(file)),
    join: joinTables,
  };
  return [...libraries.map((library) => (isOrm(library) ? asLibrary(library) : library)), joiner];
}

function isOrm(library: LibraryRules): library is Orm {
  return LISTS.some((list) => list in library);
}

function asLibrary(orm: Orm): Library<Scanner> {
  // As with an effect, a row for `$client.save` says that the other methods of `$client` may write too.
  const writing = (orm.queries ?? []).filter(({ operation, sql, include }) => operation ?? sql ?? include);
  const siblings = writing.flatMap(({ call }) => listOf(call)).flatMap((path) => /^\$[\w-]+#?(?=\.)/.exec(path) ?? []);
  return {
    ...orm,
    clients: [...(orm.clients ?? []), ...new Set(siblings.map((sort) => `${sort}.*`))],
    prepare: (feedback) => interpret(orm, feedback),
    scan: (file, scan) => scan(file),
  };
}

function interpret(orm: Orm, feedback: Feedback): Scanner {
  const { name, listeners = [] } = orm;
  const models = new Models(feedback.flow);
  const state = orm.declare?.(feedback, models);
  const { firings } = new Follower(feedback, orm, models);
  const rows = indexRows(orm, (file) => ({ file, orm, models }));
  const builders = (orm.builders ?? []).map((rule, index) =>
    toBuilder(rule, `${name}/${rule.id ?? `builders[${index}]`}`),
  );
  const actions = [...(orm.queries ?? []), ...builders.flatMap(({ steps }) => [...steps.values()])];
  const events = [...new Set(actions.flatMap((action) => action.events ?? []))];
  const classes = listeners.map((rule) => ({ rule, paths: listOf(rule.class).map((path) => parsePath(name, path)) }));
  return (file) => {
    const scan = { file, orm, models };
    rows(file);
    if (builders.length > 0) new StepScan(scan, builders).run();
    for (const { rule, paths } of classes) scanListeners(scan, rule, paths, events);
    for (const [call, fired] of orm.hookCall ? firings.in(file) : []) scanFirings(scan, call, fired);
    orm.scanMore?.(file, state);
  };
}

function indexRows({ name, queries, models, relations, hooks }: Orm, scanOf: (file: FileScan) => TableScan): Scanner {
  // A relation's conditions are tested for each field.
  const unconditional = relations?.map((rule) => ({ call: rule.call, rule }));
  const rows = [
    ...callAppliers(name, 'queries', queries, (file, rule, call, id) => {
      // A call that matches in several ways has an unknown table only if none of them gives one.
      const [first, ...others] = file.matchesAt(call, name, rule.call, rule);
      if (first) scanQuery(scanOf(file), rule, [first, ...others], id);
    }),
    ...appliers(name, 'models', models, (file, rule, match) => scanModel(scanOf(file), rule, match)),
    ...appliers(name, 'relations', unconditional, (file, { rule }, match) => scanRelation(scanOf(file), rule, match)),
    ...appliers(name, 'hooks', hooks, (file, rule, match) => scanHook(scanOf(file), rule, match)),
  ];
  return rowScanner(rows, []);
}
