// Files that replace a global for the tests' sake, whatever they are called. The application never runs with them.
// Such a file is one that the application does not import, and that uses a test runner or is named by a runner's config
// or a test script. A runner's config is read where it is code, or in `package.json`.
import { posix } from 'node:path';
import { GLOBAL_OBJECT } from '../../flow/api.ts';
import { gather, perObject } from '../../model/collections.ts';
import type { FileFacts } from '../../model/facts.ts';
import { ArrayLiteral, Copy, Global, ObjectLiteral, OP, SUBJECT } from '../../model/fact-fields.ts';
import { constantIndex, isConstant, NONE, Op } from '../../model/flow-facts.ts';
import type { Var } from '../../model/flow-facts.ts';
import type { ProjectInfo } from '../../model/rules.ts';
import { globPattern } from '../engine/paths.ts';
import { Sources, stringsIn } from './package/sources.ts';

const RUNNERS = globPattern(
  'vitest @jest/globals jest-* *-jest mocha ava tap jasmine sinon node:test bun:test @playwright/test @testing-library/*'.split(
    ' ',
  ),
);
/** What a runner puts in scope with no import. */
const RUNNER_GLOBAL = /^(?:jest|vi|jasmine|Cypress|(?:before|after)(?:All|Each))$/;
const SETUP_OPTION = /^(?:setupFiles|setupFilesAfterEnv|globalSetup|globalTeardown|supportFile)$/;
/** Here `require` names a set-up file too. */
const RUNNER_CONFIG = /(?:^|\/)(?:\.mocharc|ava\.config)\.\w+$/;
const MANIFEST_FIELDS = ['jest', 'mocha', 'ava'];
const TEST_COMMAND = /(?:^|\s)(?:mocha|ava|tap|jasmine|--test)(?:\s|$)/;
const PRELOAD = /(?:^|\s)(?:-r|--require|--import|--file)[\s=]["']?([^\s"']+)/g;

const signsOf = perObject((file: FileFacts) => {
  const isCandidate = !file.isTest && replacesGlobal(file);
  return { isCandidate, usesRunner: isCandidate && usesRunner(file) };
});
const namedBy = perObject((file: FileFacts) =>
  namedByConfig(file).map((path) => [posix.dirname(file.path), path] as const),
);

export function testSetupFiles(files: FileFacts[], { manifests }: ProjectInfo): Set<string> {
  const candidates = files.filter((file) => signsOf(file).isCandidate);
  if (candidates.length === 0) return new Set();
  const sources = new Sources(candidates.map(({ path }) => path));
  const written = [
    ...gather(files, namedBy),
    ...[...manifests].flatMap(([folder, manifest]) => namedByManifest(manifest).map((path) => [folder, path] as const)),
  ];
  const named = written.flatMap(([folder, path]) => sources.behind(folder, path.replace('<rootDir>', '.')));
  const found = new Set([...named, ...candidates.filter((file) => signsOf(file).usesRunner).map(({ path }) => path)]);
  const application = files.filter(({ path, isTest }) => !isTest && !found.has(path));
  for (const { imports } of found.size > 0 ? application : []) {
    for (const { target, typeOnly } of imports) if (target.kind === 'file' && !typeOnly) found.delete(target.file);
  }
  return found;
}

function replacesGlobal({ flow }: FileFacts): boolean {
  return flow.functions.some(({ facts, calls }) => {
    const reads = facts.filter((fact) => fact[OP] === Op.Global && GLOBAL_OBJECT.test(fact[Global.name]));
    if (reads.length === 0) return false;
    const globals = new Set(reads.map((fact) => fact[SUBJECT]));
    return (
      facts.some((fact) => (fact[OP] === Op.Store || fact[OP] === Op.StoreKey) && globals.has(fact[SUBJECT])) ||
      calls.some(({ args: [first = NONE] }) => globals.has(first))
    );
  });
}

/** A module with exports may be a library for writing tests, or hold its own beside its code. */
function usesRunner({ imports, flow, names }: FileFacts): boolean {
  if (names.exports.named.some(([name]) => name !== 'default') || names.exports.stars.length > 0) return false;
  return (
    imports.some(({ target, typeOnly }) => target.kind === 'package' && !typeOnly && RUNNERS.test(target.name)) ||
    flow.functions.some(({ facts }) =>
      facts.some((fact) => fact[OP] === Op.Global && RUNNER_GLOBAL.test(fact[Global.name])),
    )
  );
}

function namedByConfig({ path, flow }: FileFacts): string[] {
  if (!/config|conf\.|rc\.|workspace/.test(path)) return [];
  const isOption = (name: string): boolean =>
    SETUP_OPTION.test(name) || (name === 'require' && RUNNER_CONFIG.test(path));
  const facts = flow.functions.flatMap((fn) => fn.facts);
  const calls = flow.functions.flatMap((fn) => fn.calls);
  const variables = new Set<Var>(
    facts.flatMap((fact) =>
      fact[OP] === Op.Object
        ? fact[ObjectLiteral.values].filter((_, i) => isOption(fact[ObjectLiteral.names][i] ?? ''))
        : [],
    ),
  );
  // A path may be in a list, in a variable, or an argument of `resolve`.
  for (const v of variables) {
    if (v <= NONE) continue;
    for (const fact of facts.filter((it) => it[SUBJECT] === v)) {
      if (fact[OP] === Op.Copy) variables.add(fact[Copy.from]);
      else if (fact[OP] === Op.Array) for (const element of fact[ArrayLiteral.values]) variables.add(element);
    }
    for (const { args } of calls.filter(({ result }) => result === v)) for (const arg of args) variables.add(arg);
  }
  return [...variables].filter(isConstant).flatMap((v) => flow.strings[constantIndex(v)] ?? []);
}

function namedByManifest(manifest: Record<string, unknown>): string[] {
  const options = MANIFEST_FIELDS.flatMap((field) => Object.entries(manifest[field] ?? {}));
  const commands = stringsIn(manifest.scripts).flatMap((script) => script.split(/&&|\|\||;/));
  return [
    ...options.flatMap(([name, value]) => (SETUP_OPTION.test(name) || name === 'require' ? stringsIn(value) : [])),
    ...commands
      .filter((command) => TEST_COMMAND.test(command))
      .flatMap((command) => [...command.matchAll(PRELOAD)].flatMap(([, path]) => path ?? [])),
  ];
}
