// Which files a manifest offers to the package's users. https://docs.npmjs.com/cli/configuring-npm/package-json
import { type Sources, stringsIn } from './sources.ts';

export type Manifest = Record<string, unknown>;

const API_FIELDS = ['exports', 'source', 'main', 'module', 'browser', 'types', 'typings'];
const DEFAULT_MAINS = ['index', 'src/index', 'src/main'];

export function writtenEntries(manifest: Manifest): string[] {
  return API_FIELDS.flatMap((field) => stringsIn(manifest[field]));
}

export function entryFiles(sources: Sources, folder: string, manifest: Manifest): string[] {
  const behind = (written: string[]): string[] => [...new Set(written.flatMap((it) => sources.behind(folder, it)))];
  const declared = behind(writtenEntries(manifest));
  // A bundler may give its output any name.
  return declared.length > 0 ? declared : behind(DEFAULT_MAINS);
}

/** `npm init` writes a `main` into every manifest, so that alone says nothing. */
export function describesLibrary({ exports, types, typings, files, peerDependencies }: Manifest): boolean {
  return (exports ?? types ?? typings ?? files ?? peerDependencies) !== undefined;
}
