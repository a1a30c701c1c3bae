#!/usr/bin/env node
import { CachedScript } from '../launch/cached-script.ts';
import type * as Program from './program.ts';

/** A hash of the bundle, defined by scripts/build.mjs. */
declare const BUILT_BUNDLE_HASH: string;

const FLAGS_WITH_VALUES = new Set(['--project', '-d', '--db']);

const args = process.argv.slice(2);
const command = args.find((arg, at) => !arg.startsWith('-') && !FLAGS_WITH_VALUES.has(args[at - 1] ?? ''));
const script = new CachedScript(new URL('cli-bundle.cjs', import.meta.url), BUILT_BUNDLE_HASH, command);
const { runProgram } = script.load() as typeof Program;

// Setting the code, rather than exiting, lets a large answer drain into a slow pipe.
process.exitCode = await runProgram(args);
// Only a command that exists can succeed, so there are few caches.
if (process.exitCode === 0) script.saveForUse();
