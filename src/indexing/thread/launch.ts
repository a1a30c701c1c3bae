// The worker's entry point. It runs worker.ts, which is bundled apart, from V8's code cache.
import { CachedScript } from '../../launch/cached-script.ts';
import { mayTuneEngine, tuneEngineForIndexing } from '../../launch/engine.ts';
import type * as Worker from './worker.ts';

/** A hash of the bundle, defined by scripts/cli-bundle.mjs. */
declare const BUILT_BUNDLE_HASH: string;

// Once the flags have changed, Node has to compile its own modules from their text.
for (const name of ['child_process', 'crypto', 'timers/promises', 'util', 'v8']) process.getBuiltinModule(name);
const isTuned = mayTuneEngine();
if (isTuned) tuneEngineForIndexing();

const use = isTuned ? 'command' : 'library';
const script = new CachedScript(new URL('index-worker-bundle.cjs', import.meta.url), BUILT_BUNDLE_HASH, use);
(script.load() as typeof Worker).serve(() => script.saveForUse());
