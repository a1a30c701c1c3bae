// Vitest's coverage sees only its own processes. This adds the statements that ran in the built CLI and its threads.
// Each run of the tests builds that copy in .build/. It counts towards lines and statements, but not functions and
// branches. src/viewer/page/ is left out, because its tests run it in Chromium.
import v8 from '@vitest/coverage-v8';
import type { CoverageProviderModule, ReportContext } from 'vitest/node';

export default { ...v8, getProvider } satisfies CoverageProviderModule;

async function getProvider() {
  // Every test process loads this file, and only the runner needs these.
  const { V8CoverageProvider } = await import('@vitest/coverage-v8/dist/provider.js');
  const { placesRunIn } = await import('./bundles.ts');

  return new (class extends V8CoverageProvider {
    override async generateCoverage(context: ReportContext) {
      const coverage = await super.generateCoverage(context);
      const { build, coverageFolder = '' } = this.ctx.getRootProject().getProvidedContext();
      const hasRun = placesRunIn(build.folder, coverageFolder);
      for (const file of coverage.files()) {
        const { statementMap, s: counts } = coverage.fileCoverageFor(file);
        for (const [id, { start }] of Object.entries(statementMap)) counts[id] ||= Number(hasRun(file, start));
      }
      return coverage;
    }
  })();
}
