import type { FoundApps } from '../compiler/apps/index.ts';
import type { FileFacts } from '../model/facts.ts';
import type { ProjectInfo } from '../model/rules.ts';
import { unlessEqual } from '../model/unless-equal.ts';
import type { Statements } from '../store/database.ts';
import { readProjectInfo } from '../workspace/project-info.ts';
import { Borrower } from './borrowed/index.ts';
import type { Changes, WorkingTree } from './changes.ts';
import { readImportedData } from './imported-data.ts';

/** From one update to the next, each file, the project and each part of the project is the same object unless it differs. */
export interface LinkInput {
  /** With those outside the root that lend their values. */
  files: FileFacts[];
  project: ProjectInfo;
  hasLenders: boolean;
}

/** Gathers what linking reads, and stamps in `changes` the files that it reads beyond the scan. */
export class LinkInputs {
  readonly #borrower = new Borrower();
  /** What was read of the scan's config files. */
  #scanned: ProjectInfo | undefined;
  #project: ProjectInfo | undefined;

  async read(
    tree: WorkingTree,
    changes: Changes,
    own: FileFacts[],
    apps: FoundApps,
    db: Statements,
    { isTrial = false } = {},
  ): Promise<LinkInput> {
    const known = changes.configsChanged || changes.documentsChanged ? undefined : this.#scanned;
    this.#scanned = await readProjectInfo(tree, tree.settings, apps, known);
    const project = { ...this.#scanned, documents: new Map(this.#scanned.documents) };
    readImportedData(tree, own, changes, project.documents, apps.sources);
    const { files, documents, hasLenders } = await this.#borrower.borrow(tree, changes, own, db, isTrial);
    for (const [path, text] of documents) project.documents.set(path, text);
    this.#project = unlessEqual(this.#project, project);
    return { files, project: this.#project, hasLenders };
  }
}
