// Glob matchers that are given the route's path. Only the syntax that they all read alike is decided: plain text, `*`,
// `**` as a whole segment, and lists in braces.
import { ALWAYS, NEVER } from './conditions.ts';
import type { When } from './conditions.ts';
import type { Invocation, Machine } from './machine.ts';
import { itemsOf } from './members.ts';
import type { CallRow } from './rules.ts';
import { computed, isNullish, PARAMETER, REST, textOf, unknown, WILDCARD } from './values.ts';
import type { Val } from './values.ts';

const SEGMENT = /^(?:\*\*|(?!\.\.?$)(?:[\w.~@-]|\*(?!\*))+)$/;
const MAX_GLOBS = 256;

/** Whether a glob that ends in two stars takes the folder before them too. */
type Stem = 'matches' | 'differs';

export const GLOB_ROWS: CallRow[] = [
  { call: ['<micromatch>.{isMatch,any}', '<picomatch>.isMatch'], gives: matcher('arg1', 'arg2', 'matches') },
  { call: ['<picomatch>()', '<micromatch>.matcher()'], gives: matcher('made0', 'made1', 'matches') },
  { call: ['<minimatch>', '<minimatch>.minimatch'], gives: matcher('arg1', 'arg2', 'differs') },
];

function matcher(patternsAt: string, optionsAt: string, stem: Stem): (call: Invocation) => Val {
  return (call) => {
    const { m } = call;
    const globs = globsOf(m.narrow(m.shape(patternsAt, call)), stem);
    const dot = dotOf(m.narrow(m.shape(optionsAt, call)));
    return m.each(m.shape('arg0', call), (subject) => {
      if (subject.kind !== 'plain' || !subject.isRoute) return computed([subject]);
      const path = textOf(subject) ?? '';
      // The libraries differ on the root, and on a slash at the end.
      const isPlain = /^(?:\/[^/]+)+$/.test(path) || (path === '/' && globs?.every(([first]) => !first?.includes('*')));
      if (!globs || dot === undefined || !isPlain) return unknown('unseen', `${call.text}()`);
      return m.boolean({ yes: whenMatched(m, globs, path.slice(1).split('/'), dot) });
    });
  };
}

/** Each as its segments. Undefined unless all are understood. */
function globsOf(patterns: Val, stem: Stem): string[][] | undefined {
  const texts = (itemsOf(patterns) ?? [patterns]).map((it) => textOf(it) ?? '');
  const expanded = [...texts];
  for (let index = 0; index < expanded.length && expanded.length <= MAX_GLOBS;) {
    const [, before, list, after] = /^([^{}]*)\{([\w-]+(?:,[\w-]+)+)\}(.*)$/.exec(expanded[index] ?? '') ?? [];
    if (list === undefined) index++;
    else expanded.splice(index, 1, ...list.split(',').map((it) => `${before}${it}${after}`));
  }
  const isUnderstood = (glob: string): boolean =>
    glob === '/' ||
    (glob.startsWith('/') &&
      // picomatch has rules of its own for stars at the start, and for those that follow one another.
      !/^\/\*\*\/|\*\/\*\*|\*\.\*/.test(glob) &&
      glob
        .slice(1)
        .split('/')
        .every((it) => SEGMENT.test(it)));
  if (!expanded.every(isUnderstood)) return undefined;
  return expanded.map((glob) => (stem === 'differs' ? glob.replace(/\/\*\*$/, '/*/**') : glob).slice(1).split('/'));
}

/** Whether a `*` takes a segment that starts with a dot. Undefined if there are other options. */
function dotOf(options: Val): boolean | undefined {
  if (isNullish(options)) return false;
  if (options.kind !== 'object' || options.fields.has(REST) || options.fields.size !== 1) return undefined;
  const given = options.fields.get('dot');
  const dot = typeof given === 'function' ? given() : given;
  return dot?.kind === 'plain' ? Boolean(dot.value) : undefined;
}

/**
 * The client fills the path's holes. An odd filling may be another route's or find nothing, so it is a doubt: it makes
 * no route open, and leaves none proved to be closed.
 */
function whenMatched(m: Machine, globs: string[][], path: string[], dot: boolean): When {
  const odd = (text: string): When => m.sets.and(m.sets.ask('input'), m.doubt(text));
  if (globs.some((glob) => fits(glob, path, dot, 'always'))) {
    const mayBeHidden = !dot && path.some((it) => isHole(it.charAt(0)));
    return mayBeHidden ? m.sets.not(odd('the glob does not match a segment that starts with a dot')) : ALWAYS;
  }
  if (!globs.some((glob) => fits(glob, path, dot, 'ever'))) return NEVER;
  return odd('the glob matches only some of the paths of this route');
}

function isHole(segment: string): boolean {
  return segment.includes(PARAMETER) || segment.includes(WILDCARD);
}

function fits(glob: string[], path: string[], dot: boolean, how: 'always' | 'ever'): boolean {
  const [[wanted, ...others], [segment, ...rest]] = [glob, path];
  if (segment === undefined) return glob.every((it) => it === '**');
  if (segment.includes(WILDCARD)) return how === 'ever' || (wanted === '**' && others.length === 0);
  if (wanted === undefined) return false;
  const isHidden = !dot && segment.startsWith('.') && !wanted.startsWith('.');
  if (wanted === '**') return fits(others, path, dot, how) || (!isHidden && fits(glob, rest, dot, how));
  const isFit = isHole(segment) ? how === 'ever' || wanted === '*' : fitsText(wanted, segment);
  return isFit && !isHidden && fits(others, rest, dot, how);
}

function fitsText(wanted: string, segment: string): boolean {
  return new RegExp(`^${wanted.replaceAll('.', '\\.').replaceAll('*', '.*')}$`).test(segment);
}
