// A path is named by where it ends in each walk that it crosses, so making one costs the same however long it is.
import { distinct, perObject } from '../model/collections.ts';
import type { PathwayMark } from '../model/outcome-graph.ts';
import type { Hop, Walk } from './walk.ts';

/** From the root of `walk` to its hop at `hop`. */
export interface Path {
  walk: Walk;
  hop: number;
  /** The path to that root, unless the entry point starts there. */
  before: Path | undefined;
  /** Of all of it, `before` included. */
  course: Course;
}

/** What can be told of a path without going along it. */
export interface Course {
  length: number;
  /** Sorted. */
  marks: readonly PathwayMark[];
  /** The route of its first request. */
  route: string | undefined;
  /** It crosses a fan-out, or enters middleware. */
  strays: boolean;
  /** It does so at its first request, or later. */
  straysFromRoute: boolean;
}

const NO_MARKS: readonly PathwayMark[] = [];

export function pathTo(walk: Walk, hop: number, before?: Path): Path {
  return { walk, hop, before, course: combined(before?.course, coursesOf(walk)[hop] as Course) };
}

export function isDoubtful({ marks }: Course): boolean {
  return marks.includes('wide') || marks.includes('guess');
}

/** Surer first and then shorter, as within one walk. */
export function comparePaths({ course: a }: Path, { course: b }: Path): number {
  const rank = (course: Course): number => 2 * Number(isDoubtful(course)) + Number(course.marks.includes('middleware'));
  return rank(a) - rank(b) || a.length - b.length;
}

const coursesOf = perObject(({ hops }: Walk): Course[] => {
  const courses: Course[] = [];
  for (const hop of hops) courses.push(combined(hop.from && courses[hop.from[0]], courseOf(hop)));
  return courses;
});

function courseOf({ from, mark, branch, route }: Hop): Course {
  const strays = branch !== undefined || mark === 'middleware';
  const straysFromRoute = strays && route !== undefined;
  return { length: from ? 1 : 0, marks: mark ? [mark] : NO_MARKS, route, strays, straysFromRoute };
}

function combined(first: Course | undefined, second: Course): Course {
  if (!first) return second;
  return {
    length: first.length + second.length,
    marks: second.marks.length === 0 ? first.marks : distinct([...first.marks, ...second.marks]).sort(),
    route: first.route ?? second.route,
    strays: first.strays || second.strays,
    straysFromRoute: first.route === undefined ? second.straysFromRoute : first.straysFromRoute || second.strays,
  };
}
