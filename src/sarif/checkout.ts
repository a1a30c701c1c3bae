// Places in a project as SARIF locations, which start at the top of the repository.
import path from 'node:path';
import type { DiffPlace } from '../model/behaviour-diff.ts';
import { cached } from '../model/collections.ts';
import { tryGit } from '../workspace/git.ts';
import { readOptional } from '../workspace/repository.ts';

export const URI_BASE = '%SRCROOT%';

export class Checkout {
  /** The project's folder with a closing slash. Empty at the top, and outside a repository. */
  readonly prefix: string;
  readonly #root: string;
  readonly #lineLengths = new Map<string, number[] | undefined>();

  constructor(root: string) {
    this.#root = root;
    this.prefix = tryGit(root, ['rev-parse', '--show-prefix']) ?? '';
  }

  uriOf(file: string): string {
    return path.posix.join(this.prefix, file).split('/').map(encodeURIComponent).join('/');
  }

  /** One whole line, since GitHub shows a result in a pull request only if all its lines were changed. */
  locate({ file, line }: DiffPlace): { physicalLocation: object } {
    const lengths = cached(this.#lineLengths, file, () => this.#readLineLengths(file));
    // What is gone has its line in the base. The file may be shorter now, or gone too.
    const startLine = Math.max(1, Math.min(line, lengths?.length ?? line));
    const endColumn = (lengths?.[startLine - 1] ?? 0) + 1;
    return {
      physicalLocation: {
        artifactLocation: { uri: this.uriOf(file), uriBaseId: URI_BASE },
        region: { startLine, startColumn: 1, endLine: startLine, endColumn },
      },
    };
  }

  #readLineLengths(file: string): number[] | undefined {
    const lines = readOptional(path.join(this.#root, file))?.split(/\r\n?|\n/);
    if (lines?.at(-1) === '') lines.pop();
    return lines?.map(({ length }) => length);
  }
}
