// The functions of the language, and a few of libraries, that code builds a URL or its options with.
import { HOLE } from '../../../flow/api.ts';
import type { Site } from '../../../flow/api.ts';
import { ArrayLiteral, OP } from '../../../model/fact-fields.ts';
import { NONE, Op } from '../../../model/flow-facts.ts';
import { text, UNKNOWN } from './terms.ts';
import type { Run, Term } from './terms.ts';
import { joined, textsOf } from './texts.ts';
import type { Evaluating } from './texts.ts';

const KEEPS_FIRST = /^(?:String|encodeURI|Object\.freeze|Promise\.resolve|withQuery|ref|unref|toValue)$/;
const MERGES = /^(?:Object\.assign|defu|(?:_\.)?merge)$/;
const JOINS = /^(?:joinURL|urlJoin|urljoin|(?:path\.)?(?:posix\.)?join)$/;
/** They fill in the parameters of a route's pattern. */
const FILLS = /^(?:resolve|resolveRoute|href|generatePath)$/;
/** The case of a method or a path decides nothing here. */
const KEEPS_RECEIVER = /^(?:toString|toJSON|trim|trimEnd|trimStart|toUpperCase|toLowerCase)$/;

/** Undefined for any other call. */
export function builtInResult(on: Evaluating, run: Run, site: Site): Term[] | undefined {
  const { text: callee, name = '', receiver, args } = site.fact;
  const argument = (position: number): Term[] => on.argument(run, site, position);
  const all = (): string[][] => args.map((_, position) => textsOf(on, argument(position)));
  const subject = (): string[] => textsOf(on, on.value(run, receiver));
  if (KEEPS_FIRST.test(callee)) return argument(0);
  if (MERGES.test(callee)) return args.flatMap((_, position) => argument(position));
  if (JOINS.test(callee)) return joined(all(), '/').map(text);
  if (FILLS.test(callee))
    return textsOf(on, argument(0)).map((path) =>
      text(path.replace(/\[+[^\]]*\]+|:\w+/g, HOLE).replace(/\/\([^)]*\)/g, '')),
    );
  if (KEEPS_RECEIVER.test(name) && args.length === 0) return on.value(run, receiver);
  if (name === 'concat') return joined([subject(), ...all()]).map(text);
  if (name === 'join')
    return on.value(run, receiver).flatMap((list) => joinedList(on, list, textsOf(on, argument(0))[0] ?? ','));
  if (name !== 'replace') return undefined;
  // A regular expression has no value here. It mostly trims a slash.
  const [[sought] = [], [replacement = HOLE] = []] = all();
  return subject().map((each) => text(sought === undefined ? each : each.replace(sought, () => replacement)));
}

function joinedList(on: Evaluating, list: Term, separator: string): Term[] {
  // A wrapper takes a path apart to fill in its parameters, and so keeps its shape.
  if (list.kind === 'made' && list.site.fact.name === 'split') {
    const [cut] = textsOf(on, on.argument(list.run, list.site, 0));
    return cut === separator && cut === '/' ? on.value(list.run, list.site.fact.receiver) : [UNKNOWN];
  }
  if (list.kind !== 'literal') return [UNKNOWN];
  const [only, other] = list.run.frame.fn.definitions.factsAbout(list.v);
  if (only?.[OP] !== Op.Array || other) return [UNKNOWN];
  const parts = only[ArrayLiteral.values].map((v) => (v === NONE ? [] : textsOf(on, on.value(list.run, v))));
  return joined(parts, separator).map(text);
}
