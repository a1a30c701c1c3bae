const TUNES_ENGINE = 'chain-map.tunesEngine';

/**
 * An update runs a lot of code for a few seconds, and by default Node 20 spends more CPU on optimising it than on
 * running it. The flags hold for the whole process, so the library leaves them alone.
 */
export function tuneEngineForIndexing(): void {
  // Later versions decide what to optimise in another way, and lack the first flag.
  if (!process.versions.node.startsWith('20.')) return;
  const v8 = process.getBuiltinModule('node:v8');
  v8.setFlagsFromString('--interrupt-budget=500000');
  v8.setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
}

/**
 * V8 lets a heap grow to four times what it keeps before it collects again, which for a huge project is all the memory
 * that there is.
 */
export function collectGarbageSooner(): void {
  process.getBuiltinModule('node:v8').setFlagsFromString('--heap-growing-percent=25');
}

/** Has each indexing thread tune the engine as it starts, since its code cache holds only under one set of flags. */
export function letThreadsTuneEngine(): void {
  process.getBuiltinModule('node:worker_threads').setEnvironmentData(TUNES_ENGINE, true);
}

export function mayTuneEngine(): boolean {
  return process.getBuiltinModule('node:worker_threads').getEnvironmentData(TUNES_ENGINE) === true;
}
