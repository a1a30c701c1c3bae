import type { CreateSnapshotParams, ModuleResolver, Project, Snapshot } from 'typescript/sync';
import type { ProgramPlan } from './programs.ts';

export interface Program {
  snapshot: Snapshot;
  project: Project;
  /** Absent if it is another program's. */
  resolver?: ModuleResolver | undefined;
}

/** The programs in one compiler process. It parses a file again only if no program that it still has holds the same text. */
export class LivePrograms {
  readonly #current = new Map<ProgramPlan, Program>();
  /** Replaced programs, which open questions may still name. Oldest first. */
  #retired: { key: string; program: Program }[] = [];

  get plans(): ProgramPlan[] {
    return [...this.#current.keys()];
  }

  get(plan: ProgramPlan): Program | undefined {
    return this.#current.get(plan);
  }

  set(plan: ProgramPlan, program: Program): void {
    this.retire(plan);
    this.#current.set(plan, program);
  }

  retire(plan: ProgramPlan): void {
    const program = this.#current.get(plan);
    if (program) this.#retired.push({ key: keyOf(plan), program });
    this.#current.delete(plan);
  }

  retireAll(): void {
    for (const plan of this.plans) this.retire(plan);
  }

  /** No question may be open. A program that has no successor yet is kept, for the files that it has parsed. */
  sweep(): void {
    const spare = new Map(this.#retired.map((it) => [it.key, it]));
    for (const plan of this.plans) spare.delete(keyOf(plan));
    for (const retired of this.#retired) {
      if (spare.get(retired.key) === retired) continue;
      retired.program.snapshot.dispose();
      retired.program.resolver?.dispose();
    }
    this.#retired = [...spare.values()];
  }

  /** No question may be open. */
  dispose(): void {
    this.retireAll();
    for (const { program } of this.#retired.splice(0)) {
      program.snapshot.dispose();
      program.resolver?.dispose();
    }
  }

  update(changed: string[], fileSystem: CreateSnapshotParams['fileSystem']): void {
    for (const [plan, old] of this.#current) {
      this.#current.set(plan, { ...old, ...updated(old, { fileNotifications: { changed }, fileSystem }) });
      old.snapshot.dispose();
    }
  }
}

/** `old` stays as it is. */
export function updated(
  old: Program,
  changes: Pick<CreateSnapshotParams, 'fileSystem' | 'fileNotifications'>,
): Program {
  const snapshot = old.snapshot.update({ ...changes, ensurePrograms: true });
  const project = snapshot.getProject(old.project.id);
  if (!project) throw new Error('it lost a program');
  return { snapshot, project };
}

function keyOf({ options, autoImports }: ProgramPlan): string {
  return JSON.stringify([options, autoImports]);
}
