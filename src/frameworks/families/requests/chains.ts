// Typed clients name a route by a chain of members, as in `client.orders.cancel.mutate()`.
import type { Site } from '../../../flow/api.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Subject } from '../../engine/matcher.ts';
import type { Evaluator } from './evaluator.ts';
import { libraryValueOf } from './terms.ts';
import type { Made, Term } from './terms.ts';

const MAX_STEPS = 16;

/** Members by name, and calls, from a client of some sort to a term. */
export interface Chain {
  client: Subject;
  steps: (string | Made)[];
}

/** `sort` is a full name, `library:sort`. */
export function chainsTo(
  file: FileScan,
  on: Evaluator,
  terms: Term[],
  sort: string,
  steps: Chain['steps'] = [],
): Chain[] {
  if (steps.length > MAX_STEPS) return [];
  return terms.flatMap((term) => {
    const value = libraryValueOf(term);
    const [client] = value ? file.matcher.subjects(value, sort) : [];
    if (client) return [{ client, steps }];
    if (term.kind === 'member') return chainsTo(file, on, [term.of], sort, [term.name, ...steps]);
    return term.kind === 'made' ? chainsTo(file, on, on.callees(term.run, term.site), sort, [term, ...steps]) : [];
  });
}

/** The file's calls that run none of the project's code, and whose callee as written passes the test. */
export function outsideCalls({ frames, flow }: FileScan, isWanted: (callee: string, site: Site) => boolean): Site[] {
  return frames.flatMap((frame) =>
    flow.sites(frame).filter((site) => {
      const { kind, name, text } = site.fact;
      return kind === 'call' && isWanted(name ?? text, site) && !flow.callsProject(site);
    }),
  );
}

/** Whether it calls such a member of what a library's hook returned, whatever name the code has given that. */
export function callsResult(file: FileScan, site: Site, member: RegExp): boolean {
  const call = file.flow.libraryCall(site);
  return (
    !!call &&
    file.flow
      .callees(call)
      .some(({ path }) => path.kind === 'member' && member.test(path.name) && path.of.path.kind === 'result')
  );
}
