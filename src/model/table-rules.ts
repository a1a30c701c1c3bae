// How an ORM or a query builder is described. Paths, sources and texts are those of rules.ts.
//
// Where a `table` is one pair of braces, such as `{carried|arg0}`, its sources give the entity as well as its name: a
// class, one of its instances, or a model that the library made. A result can then be a row of that entity.
import type { Path, Source, Text } from './rules.ts';

export const TABLE_OPERATIONS = ['SELECT', 'INSERT', 'UPDATE', 'UPSERT', 'DELETE', 'DDL'] as const;
/** These join or part two rows, and so write whichever table holds the key. `RELINK` does both. */
export const LINK_OPERATIONS = ['LINK', 'UNLINK', 'RELINK'] as const;
export const RESULTS = ['row', 'rows', 'rowsAndCount', 'page', 'receiver'] as const;

export type TableOperation = (typeof TABLE_OPERATIONS)[number];
export type LinkOperation = (typeof LINK_OPERATIONS)[number];
/** `rowsAndCount` is `[rows, count]`, and `page` is `{ rows, count }`. */
export type Result = (typeof RESULTS)[number];

export interface Conditions {
  when?: Record<Text, string>;
  unless?: Record<Text, string>;
}

interface CallRule extends Conditions {
  call: Path | Path[];
}

/** What a method and a step of a builder have in common. */
export interface TableAction {
  table?: Text;
  /** What it loads too: entities, or the names of relations. */
  include?: Source | Source[];
  /** The same, for what it writes too. */
  nested?: Source | Source[];
  /** The hooks that it runs. `{member}` stands for the method's name. */
  events?: string[];
  /** It has no row to run the entity's own hooks on. Listeners still hear it. */
  skipsOwnHooks?: boolean;
}

/** A method that does its work in one call. */
export interface QueryRule extends CallRule, TableAction {
  /** Findings name the rule by it, rather than by its place in the list. */
  id?: string;
  operation?: TableOperation;
  /** It runs this SQL: a string, or a tagged template of the library's. */
  sql?: Source;
  /** Where these hold, the operation is an `UPSERT`. */
  upserts?: Conditions;
  /** Where these hold, a `DELETE` only marks its rows, so no foreign key acts. */
  soft?: Conditions;
  /** It goes on through each relation whose `cascade` is one of these. */
  cascades?: string[];
  /** It saves what the function has changed, as a unit of work does. */
  flushes?: boolean;
  returns?: Result | Result[];
  /** The parameter that is given the result too, such as `arg-1@1`. */
  callback?: Source;
  /** The position of the values of the row that it makes. Without an operation, that row counts as new. */
  builds?: number;
  /** It applies only to rows that were just built or constructed, or only to others. */
  isNew?: boolean;
  /** The position of its options, which hooks are given. */
  options?: number;
  /** Its events run only with this option. */
  enabledBy?: string;
  /** Its events do not run where this option is `false`. */
  disabledBy?: string;
}

export interface BuilderStep extends TableAction {
  /** A table that is only read, as in a join. */
  reads?: Text;
  /** The query is about this relation of its table. Only then does a link count. */
  relation?: Text;
  operation?: Exclude<TableOperation, 'SELECT'> | LinkOperation;
  /** It turns the insert before it into an upsert. */
  upserts?: boolean;
  /** It gives a statement, and the query runs where a method of that is called. */
  prepares?: boolean;
  soft?: boolean;
  /** A name that is no table, such as one that `WITH` defines. */
  defines?: Text;
  /** What a function that it is given gets: the `same` query, or a `new` one. */
  passes?: 'same' | 'new';
}

/** A query of several calls, where one names the table and another, before or after it, says what is done to it. */
export interface BuilderRule extends CallRule {
  id?: string;
  /** Read at the opening call, for a query in which no step names one. */
  table?: Text;
  /** By the names of methods, separated by spaces. `()` is a call of the value itself. A query that writes nothing reads. */
  steps: Record<string, BuilderStep>;
}

/** Gives a model its name in the database. */
export interface ModelRule extends CallRule {
  /** What queries call it. */
  model: Text;
  table?: Text;
  /** Another name for it, from which the table's is made where none is given. */
  alias?: Text;
  /** Without a `table`, it has the plural of its name. */
  plural?: boolean;
}

/** Rows for one model and field add up. In the texts and conditions, `$field` stands for each value of `field`. */
export interface RelationRule extends CallRule {
  model: Text;
  field: Text;
  target?: Text;
  /** Which table holds the foreign key. */
  key?: 'model' | 'target' | 'through';
  /** The table in between. `$table` and `$target` stand for the names of the two ends in the database. */
  through?: Text;
  /** What the foreign key does: `cascade`, `set null` or `set default`, however it is spelled. */
  onDelete?: Text;
  /** The words that a query's `cascades` is compared with. */
  cascade?: Text;
}

/** Functions that run on an event of a query. */
export interface HookRule extends CallRule {
  /** By default, every entity. */
  on?: Source;
  /** With a small first letter. By default, every event. */
  event?: Text;
  handlers: Source;
}

/** Classes whose methods are named after the events that they hear. */
export interface ListenerRule {
  /** What they extend, implement or are decorated with. */
  class: Path | Path[];
  /** The method that returns the entities; one that lacks it hears all. Without this, each hears its own table. */
  entities?: string;
}

export interface TableRules {
  queries?: QueryRule[];
  builders?: BuilderRule[];
  models?: ModelRule[];
  relations?: RelationRule[];
  hooks?: HookRule[];
  listeners?: ListenerRule[];
}
