// Checked against the types of @types/lodash 4.17.28.
// lodash, es-toolkit, `util.promisify`, p-limit, p-map, auto-bind, MobX: the values and functions that pass through
// them.
// Not recognised: `_.chain`.
import type { Library } from '../engine/library.ts';

/** They call argument 1 with each element of argument 0. */
const VISITS =
  'each,forEach,forEachRight,forOwn,forIn,map,flatMap,mapValues,filter,reject,find,findLast,findIndex,some,every,sortBy,orderBy,groupBy,keyBy,countBy,partition,uniqBy,sumBy,minBy,maxBy,remove,pickBy,omitBy';
/** They return a list of some of the elements of argument 0. */
const SELECTS =
  'filter,reject,sortBy,orderBy,uniq,uniqBy,uniqWith,compact,flatten,flattenDeep,values,toArray,reverse,shuffle,slice,take,takeRight,drop,dropRight,tail,initial,without,difference,differenceBy,intersection,intersectionBy,sampleSize,remove';
const PICKS = 'find,findLast,first,head,last,nth,sample,minBy,maxBy';
/** What they return has the fields of argument 0, or most of them. */
const COPIES = 'clone,cloneDeep,pick,pickBy,omit,omitBy,identity';
const MERGES = 'assign,assignIn,extend,merge,defaults,defaultsDeep';

/** `lodash/map` is the same function as `_.map`. */
const named = (names: string): string[] => [
  `$utilities.{${names}}`,
  `<{lodash,lodash-es,es-toolkit/compat}/{${names}}>`,
];

export const lodash: Library = {
  name: 'lodash',
  packages: ['lodash.*'],
  sorts: [
    {
      sort: 'utilities',
      path: ['<lodash>', '<lodash-es>', '<underscore>', '<es-toolkit>', '<es-toolkit/{compat,array,object}>'],
    },
  ],
  keepsElements: ['sortBy', 'orderBy', 'uniq', 'uniqBy'],
  flows: [
    { call: named(VISITS), from: 'arg0', as: 'element', to: 'arg1@0' },
    { call: named('reduce,reduceRight'), from: 'arg0', as: 'element', to: 'arg1@1' },
    { call: named(SELECTS), from: 'arg0', as: 'element', to: 'result[]' },
    { call: named('concat,union,unionBy'), from: 'arg0..', as: 'element', to: 'result[]' },
    { call: named(PICKS), from: 'arg0', as: 'element', to: 'result' },
    { call: named('map,times'), from: 'arg1', as: 'returned', to: 'result[]' },
    { call: named('chunk'), from: 'arg0', to: 'result[]' },
    { call: named(COPIES), from: 'arg0', to: 'result' },
    { call: named(MERGES), from: 'arg0..', to: 'result' },
    { call: named('once,memoize'), from: 'arg0', to: 'result' },
  ],
};
