import { mapParsed } from '../../src/compiler/client/parse.ts';
import { blocksOf } from '../../src/compiler/control-flow/blocks.ts';
import { complexityOf } from '../../src/compiler/control-flow/complexity.ts';
import { symbolTableOf } from '../../src/compiler/symbols/table.ts';
import type { BlockGraph } from '../../src/model/control-flow.ts';

/** The graph of the function `f` in each text. The facade would start a compiler for every one of them. */
export function graphsOf(texts: string[]) {
  const files = texts.map((text, position) => ({ path: `${position}.ts`, text }));
  return mapParsed(process.cwd(), files, (source, { path }) => {
    const node = symbolTableOf(source, path).entries.find(({ name }) => name === 'f')?.node;
    if (!node) throw new Error('The text declares no f.');
    return { ...blocksOf(node), complexity: complexityOf(node) };
  });
}

/** A line for each block of code: `2 [a, b?] true:3 false:exit`. */
export function sketch({ blocks, edges }: BlockGraph) {
  const name = (id: number) => (blocks[id]?.kind === 'code' ? id : blocks[id]?.kind);
  return blocks
    .filter(({ kind }) => kind === 'code')
    .map(({ id, steps }) => {
      const ways = edges.filter(({ from }) => from === id).map(({ kind, to }) => `${kind}:${name(to)}`);
      return [id, `[${steps.map(({ kind, text }) => (kind === 'test' ? `${text}?` : text)).join(', ')}]`, ...ways].join(
        ' ',
      );
    });
}
