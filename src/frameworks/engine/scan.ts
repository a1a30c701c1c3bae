// Runs the part of each rule that looks at one file. A file is scanned again only if something that it read has changed.
import { FileResults } from '../../flow/api.ts';
import type { Unit } from '../../flow/api.ts';
import { FileScan } from './file-scan.ts';
import type { Contents, Readers } from './file-scan.ts';
import type { Findings } from './findings.ts';
import { reuseKinds } from './row-store.ts';
import type { Rows } from './row-store.ts';

export interface Scanner {
  scan(file: FileScan): void;
  /** A test file has the module, and no frames, classes or calls to start from. */
  scanTest(file: FileScan): void;
}

const NO_ROWS: Rows = new Map();

export class Scans {
  private readonly readers: Readers;
  private readonly findings: Findings;
  private readonly scanner: Scanner;
  private readonly rows = new FileResults((unit) => this.scan(unit), reuseKinds);

  constructor(readers: Readers, findings: Findings, scanner: Scanner) {
    this.readers = readers;
    this.findings = findings;
    this.scanner = scanner;
  }

  /** Gives the joins the rows of all files: in the order of paths, but tests last. */
  update(): void {
    const { flow, decorators } = this.readers;
    const units = flow.units();
    const production = units.filter(({ isTest }) => !isTest);
    decorators.update(production);
    const kinds = new Set<string>();
    for (const { old, fresh } of this.rows.update([...production, ...units.filter(({ isTest }) => isTest)])) {
      for (const kind of [...(old?.keys() ?? []), ...(fresh?.keys() ?? [])])
        if (old?.get(kind) !== fresh?.get(kind)) kinds.add(kind);
    }
    this.findings.store.begin(this.rows.all, kinds);
  }

  private scan(unit: Unit): Rows {
    const contents = this.contentsOf(unit);
    if (!contents) return NO_ROWS;
    const file = new FileScan(this.readers.fresh(), this.findings, contents);
    if (unit.isTest) this.scanner.scanTest(file);
    else this.scanner.scan(file);
    return file.emitted.size > 0 ? file.emitted : NO_ROWS;
  }

  private contentsOf({ path, isTest }: Unit): Contents | undefined {
    const { flow } = this.readers;
    const module = flow.module(path);
    if (!module || isTest) return module && { module, frames: [], classes: [], calls: [] };
    const frames = flow.frames(path).filter(({ forTests }) => !forTests);
    const classes = flow.classes(path).filter(({ construct }) => !construct.environment.forTests);
    const calls = flow.libraryCalls(path).filter(({ site }) => !site.frame.forTests);
    return frames.length > 0 ? { module, frames, classes, calls } : undefined;
  }
}
