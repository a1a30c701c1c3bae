#!/usr/bin/env node
import { CachedScript } from '../launch/cached-script.ts';
import type * as Program from './program.ts';

/** A hash of the bundle, defined by scripts/build.mjs. */
declare const BUILT_BUNDLE_HASH: string;

const FLAGS_WITH_VALUES = new Set(['--project', '-d', '--db']);
/** Node's exit code for a program that waits for something which can no longer happen. */
const UNFINISHED = 13;

const args = process.argv.slice(2);
const command = args.find((arg, at) => !arg.startsWith('-') && !FLAGS_WITH_VALUES.has(args[at - 1] ?? ''));
const script = new CachedScript(new URL('cli-bundle.cjs', import.meta.url), BUILT_BUNDLE_HASH, command);
const { runProgram } = script.load() as typeof Program;

function failUnfinished(): void {
  process.exitCode = UNFINISHED;
}

process.once('beforeExit', failUnfinished);
void runProgram(args).then((exitCode) => {
  process.off('beforeExit', failUnfinished);
  // Setting the code, rather than exiting, lets a large answer drain into a slow pipe.
  process.exitCode = exitCode;
  // Only a command that exists can succeed, so there are few caches.
  if (exitCode === 0) script.saveForUse();
});
