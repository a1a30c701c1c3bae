import fs from 'node:fs';
import path from 'node:path';
import { SETTINGS_FILE } from '../model/settings.ts';
import { MANIFEST_NAMES } from './manifests.ts';
import { enclosingFolders, isRepositoryTop, readOptional } from './repository.ts';

const WORKSPACE_FILES = ['pnpm-workspace.yaml', 'lerna.json', 'nx.json', 'rush.json'];

/** The project that `folder` is part of, or `folder` itself where nothing marks one. */
export function findProjectRoot(folder: string): string {
  const start = path.resolve(folder);
  const folders = enclosingFolders(start);
  return (
    folders.find((it) => holds(it, [SETTINGS_FILE, '.chain-map'])) ??
    folders.find(isWorkspaceRoot) ??
    folders.find((it) => holds(it, MANIFEST_NAMES) && !isModuleTypeMarker(it)) ??
    folders.findLast((it) => holds(it, ['tsconfig.json', 'jsconfig.json'])) ??
    folders.find(isRepositoryTop) ??
    start
  );
}

function holds(folder: string, names: string[]): boolean {
  return names.some((name) => fs.existsSync(path.join(folder, name)));
}

export function isWorkspaceRoot(folder: string): boolean {
  const lists = (name: string): boolean => /"workspaces?"\s*:\s*[[{]/.test(manifestText(folder, name));
  return holds(folder, WORKSPACE_FILES) || MANIFEST_NAMES.some(lists);
}

/** `{ "type": "module" }` says how a folder's files load; it does not start a project. */
function isModuleTypeMarker(folder: string): boolean {
  return /^\s*\{\s*"type"\s*:\s*"\w+"\s*\}\s*$/.test(manifestText(folder));
}

function manifestText(folder: string, name = 'package.json'): string {
  return readOptional(path.join(folder, name)) ?? '';
}
