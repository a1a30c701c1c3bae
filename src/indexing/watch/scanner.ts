import { isDeepStrictEqual } from 'node:util';
import { hasSameStats, Readings } from '../../workspace/readings.ts';
import { type FileStat, planScan, runScan, type ScanPlan } from '../../workspace/scan.ts';
import { loadSettings } from '../../workspace/settings.ts';
import { realFolder } from '../../workspace/repository.ts';
import type { WorkingTree } from '../changes.ts';

/**
 * Gives what `scanWorkingTree` would. While no file comes or goes, that takes one `stat` for each folder and source.
 * Each list, and each file in one, is then the same object as last time unless it has changed.
 */
export class Scanner {
  readonly #root: string;
  #last: { plan: ScanPlan; readings: Readings; tree: WorkingTree } | undefined;

  constructor(root: string) {
    this.#root = root;
  }

  /** It is another object whenever the folders to watch may differ. */
  get plan(): ScanPlan | undefined {
    return this.#last?.plan;
  }

  readonly scan = async (): Promise<WorkingTree> => {
    const scannedAt = Date.now();
    const settings = await loadSettings(this.#root);
    const last = this.#last;
    if (last && isDeepStrictEqual(settings, last.tree.settings) && last.readings.areUnchanged()) {
      const scan = runScan(last.plan);
      const files = withUnchanged(last.tree.files, scan.files);
      const configFiles = withUnchanged(last.tree.configFiles, scan.configFiles);
      return (last.tree = { ...scan, files, configFiles, scannedAt, settings });
    }
    const readings = new Readings();
    const root = readings.read(() => realFolder(this.#root));
    const plan = await planScan(root, settings, readings.read);
    const tree = { ...runScan(plan), scannedAt, settings };
    this.#last = { plan, readings, tree };
    return tree;
  };
}

function withUnchanged<File extends FileStat>(before: File[], now: File[]): File[] {
  const files = now.map((file, at) => {
    const old = before[at];
    return old?.path === file.path && hasSameStats(old, file) ? old : file;
  });
  return files.length === before.length && files.every((file, at) => file === before[at]) ? before : files;
}
