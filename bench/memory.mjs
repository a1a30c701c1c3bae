// The time and peak memory of a first `index`, its compiler process included.
// Usage: node bench/memory.mjs [project or folder...] [--rounds 3]
//
// It samples the resident sizes in /proc, so it needs Linux.
import { benchmark, LARGEST, ROUNDS } from './lib/benchmark.mjs';
import { measureFirstIndex } from './lib/first-index.mjs';
import { copyProject } from './lib/projects.mjs';

await benchmark({
  projects: ['rxjs', 'zod', 'effect', 'ghostfolio', 'outline'],
  options: ROUNDS,
  measure: (project, options) => measureFirstIndex(copyProject(project), options),
  summary: LARGEST,
});
