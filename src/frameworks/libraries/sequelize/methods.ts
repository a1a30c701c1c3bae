// What each method of a model or of its instances does.
import type { SqlOperation } from '../../families/tables/sql.ts';

export interface Method {
  operation?: SqlOperation;
  /** `counted` is `{ rows, count }`; `rows` also stands for `[row, created]`. */
  returns?: 'row' | 'rows' | 'counted' | 'receiver';
  /** Its hooks, without `before` and `after`. */
  events?: string[];
  /** Those that it also runs for each row, given `individualHooks`. */
  individual?: string[];
  /** The position of its options. */
  options?: number;
  /** Its first argument is the values of a new row. */
  builds?: boolean;
}

const CREATE = ['Validate', 'Create', 'Save'];
const UPDATE = ['Validate', 'Update', 'Save'];
const FIND = { operation: 'SELECT', events: ['Find'], options: 0 } as const satisfies Method;

function byName(methods: Record<string, Method>): Map<string, Method> {
  return new Map(
    Object.entries(methods).flatMap(([names, method]) => names.split(' ').map((name) => [name, method] as const)),
  );
}

export const STATIC_METHODS = byName({
  'scope unscoped schema withScope withoutScope withSchema': { returns: 'receiver' },
  build: { returns: 'row', builds: true },
  bulkBuild: { returns: 'rows' },
  'findOne find': { ...FIND, returns: 'row' },
  'findByPk findById': { ...FIND, returns: 'row', options: 1 },
  'findAll findOrBuild': { ...FIND, returns: 'rows' },
  findAndCountAll: { ...FIND, returns: 'counted' },
  count: { operation: 'SELECT', events: ['Count'], options: 0 },
  'max min sum aggregate': { operation: 'SELECT' },
  create: { operation: 'INSERT', returns: 'row', events: CREATE, options: 1, builds: true },
  'findOrCreate findCreateFind': { operation: 'INSERT', returns: 'rows', events: CREATE, options: 0 },
  bulkCreate: { operation: 'INSERT', returns: 'rows', events: ['BulkCreate'], individual: CREATE, options: 1 },
  upsert: { operation: 'UPSERT', returns: 'rows', events: ['Validate', 'Upsert'], options: 1 },
  update: { operation: 'UPDATE', events: ['BulkUpdate'], individual: UPDATE, options: 1 },
  'increment decrement': { operation: 'UPDATE' },
  restore: { operation: 'UPDATE', events: ['BulkRestore'], individual: ['Restore'], options: 0 },
  'destroy truncate': { operation: 'DELETE', events: ['BulkDestroy'], individual: ['Destroy'], options: 0 },
  'sync drop': { operation: 'DDL' },
});

export const ROW_METHODS = byName({
  'set setAttributes': { returns: 'receiver' },
  reload: { operation: 'SELECT', returns: 'receiver' },
  save: { operation: 'UPDATE', returns: 'receiver', events: UPDATE, options: 0 },
  'update updateAttributes': { operation: 'UPDATE', returns: 'receiver', events: UPDATE, options: 1 },
  'increment decrement': { operation: 'UPDATE', returns: 'receiver' },
  restore: { operation: 'UPDATE', events: ['Restore'], options: 0 },
  destroy: { operation: 'DELETE', events: ['Destroy'], options: 0 },
});

/** `save` of a row that was built or constructed, rather than loaded. */
export const SAVE_NEW: Method = { operation: 'INSERT', returns: 'receiver', events: CREATE, options: 0 };

const EVENTS = [...STATIC_METHODS.values(), ...ROW_METHODS.values()].flatMap(({ events = [] }) => events);

export const HOOKS = [...new Set(EVENTS)].flatMap((event) => [`before${event}`, `after${event}`]);
