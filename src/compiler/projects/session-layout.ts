// All that indexing knows of a project for as long as no file comes or goes.
import type { StaticModuleResolution } from 'typescript/proto';
import type { API } from 'typescript/sync';
import type { WorkspaceScan } from '../../workspace/scan.ts';
import { isTranslated } from '../components/translate.ts';
import { type Ask, Bridge } from './bridge.ts';
import { Libraries } from './libraries.ts';
import { planPrograms, type ProgramPlan } from './programs.ts';
import { type ProjectParts, readProject, resolutionDigest } from './project.ts';
import type { ImportResolver } from './resolver.ts';
import { SourceTree } from './source-tree.ts';

export interface SessionLayout {
  tree: SourceTree;
  project: ProjectParts;
  resolution: string;
  bridge: Bridge;
  plans: Map<string, ProgramPlan>;
}

export function layOut(
  api: API,
  { scan, paths, presence }: { scan: WorkspaceScan; paths: string[]; presence?: ReadonlyMap<string, boolean> },
  earlier: SessionLayout | undefined,
): SessionLayout {
  const tree = new SourceTree(scan, paths, presence);
  const project = readProject(api, scan, tree, new Libraries(api, earlier?.project.libraries));
  return {
    tree,
    project,
    resolution: resolutionDigest(project),
    bridge: new Bridge(api, tree, (ask) => answerFor(project.resolver, ask), earlier?.bridge.asked),
    plans: planPrograms(tree, project.configs, project.autoImports),
  };
}

function answerFor(resolver: ImportResolver, ask: Ask): StaticModuleResolution | undefined {
  const resolution = resolver.resolveForChecker(...ask);
  const file = resolution?.resolvedFileName;
  return typeof file === 'string' && isTranslated(file) ? undefined : resolution;
}
