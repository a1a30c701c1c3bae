// What the names of functions, types and decorators say about the objects that they are given.

function oneOf(...patterns: string[]): RegExp {
  return new RegExp(`^(?:${patterns.join('|')})$`);
}

/** These keep an object in memory, compare it or print it for a person. */
export const KEEPS_IN_MEMORY = oneOf(
  'use(?:State|Ref|Memo|Callback|Reducer|Context|Effect|LayoutEffect|ImperativeHandle|Signal)|set(?!Item|Json|JSON|Cookie|Doc|Data|Header)[A-Z]\\w*',
  'create(?:Context|Ref|Signal|Element|EventDispatcher)|forwardRef|memo|[gs]etContext|provide|inject|h',
  '(?:shallow)?(?:[rR]ef|[rR]eactive)|readonly|computed|watch\\w*|toRefs?|storeToRefs|toRaw|unref|markRaw|signal|writable|readable|derived',
  'define(?:Props|Emits|Model|Slots|Expose|Component)|withDefaults|\\$\\$?\\w+',
  'structuredClone|cloneDeep|isEqual|inspect|log|debug|info|warn|error|trace|next|resolve|reject|bind|call|apply',
  'mock\\w+|fn|spyOn|expectTypeOf|expectType|assertType',
);

/** Methods of lists, maps and promises, for when the receiver has no type. */
export const HOLDS = oneOf(
  'push|unshift|concat|includes|indexOf|has|map|flatMap|filter|find|forEach|reduce|sort|slice|splice|pop|shift|then|catch',
);

export const SERIALISES = /stringify|seriali[sz]e|json|^(?:send|postMessage|render|dump|save|insert|publish)/i;

export const SENDS =
  /stringify|seriali[sz]e|encode|json|^(?:send|post|put|patch|emit|publish|broadcast|enqueue|dispatch|add|insert|create|update|upsert|save|store|persist|write|set|values|render|reply|respond|sign|dump|query|execute|request|fetch|invoke|track|mutate)/i;

export const RECEIVES =
  /parse|decode|deseriali[sz]e|json|fetch|request|query|load|read|receive|^(?:get|post|put|patch|api)/i;

/** Properties by which data from outside usually arrives or leaves. */
export const PAYLOAD = oneOf('body|data|payload|query|params|rows|session|locals|state|detail|result|env');

/** Generic types of libraries, whose argument describes a row, a message or a form. */
export const DESCRIBES_DATA =
  /Request|Response|Reply|Handler$|Route|Model|Schema|Zod|Document|Collection|Repository|Kysely|Knex|Table|Column|Job|Queue|Worker|Socket|Server|MessageEvent|Form/;

/** Decorators that only fill or watch a field. */
export const WIRES = oneOf(
  'Inject\\w*|inject\\w*|Optional|Autowired|(?:View|Content)Child(?:ren)?|HostBinding|observable|ref|shallow|deep|tracked|state',
);

export const MAPS_CLASS =
  /Entity|Table|Model|Schema|Embeddable|(?:Object|Input|Interface|Args)Type|Serializable|Expose|Exclude/;

/** These take the values of an enum. Only a numeric one has its names among them. */
export const TAKES_VALUES = oneOf('values|nativeEnum|enum|IsEnum|IsIn');

/** Methods of collections, by what they do with the items. */
export const TAKES_ITEMS = oneOf('push|unshift|splice|add|set');
export const GIVES_ITEMS = oneOf(
  'get|at|pop|shift|find|findLast|values|entries|slice|splice|filter|concat|flat|sort|toSorted|reverse',
);
export const VISITS_ITEMS = oneOf('forEach|map|flatMap');

/** What these give holds what they were given. */
export const COPIES = oneOf(
  'Array\\.from|Object\\.(?:values|entries|fromEntries|assign|freeze)|Map|Set|structuredClone',
);
