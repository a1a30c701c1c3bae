import type { Chain, ChainNode } from '../model/chains.ts';

/** A longer task is a report, and what it names is often only where the fault shows. */
const LONGEST_NAMING_TASK = 200;
/** A plain word may be a function's name by chance. */
const WRITTEN_AS_CODE = /\p{Ll}\p{Lu}|[_$.]/u;

/** The functions that the task itself names as what it is about. Empty where they had to be searched for. */
export function subjectsOf({ operation, nodes }: Chain): ChainNode[] {
  const words =
    operation.length <= LONGEST_NAMING_TASK ? operation.match(/[\p{ID_Continue}$]+(\.[\p{ID_Continue}$]+)*/gu) : [];
  const isNamed = ({ name }: ChainNode): boolean =>
    (words ?? []).some((word) => WRITTEN_AS_CODE.test(word) && `.${name}`.endsWith(`.${word}`));
  return nodes.filter((node) => node.relevance >= 1 && (node.reason === 'entry point' || isNamed(node)));
}
