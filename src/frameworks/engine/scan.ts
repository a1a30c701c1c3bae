// Runs the part of each rule that looks at one file.
import { FileScan } from './file-scan.ts';
import type { Readers } from './file-scan.ts';
import type { Findings } from './findings.ts';

/** One for each file that has code outside tests, in the order of paths. */
export function* fileScans(readers: Readers, findings: Findings): Iterable<FileScan> {
  const { flow } = readers;
  for (const path of flow.files()) {
    const module = flow.module(path);
    const frames = flow.frames(path).filter(({ forTests }) => !forTests);
    const classes = flow.classes(path).filter(({ construct }) => !construct.environment.forTests);
    const calls = flow.libraryCalls(path).filter(({ site }) => !site.frame.forTests);
    if (module && frames.length > 0) yield new FileScan(readers, findings, { module, frames, classes, calls });
  }
}

/** One for each test file. It has the module, and no frames, classes or calls to start from. */
export function* testScans(readers: Readers, findings: Findings): Iterable<FileScan> {
  for (const path of readers.flow.files()) {
    const module = readers.flow.module(path);
    if (module?.unit.isTest) yield new FileScan(readers, findings, { module, frames: [], classes: [], calls: [] });
  }
}
