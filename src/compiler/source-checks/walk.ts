import type * as ts from 'typescript/ast';

/** Visits nodes in source order, without recursion. What `visit` returns is handed to the node's children. */
export function walk<State>(source: ts.Node, initial: State, visit: (node: ts.Node, state: State) => State): void {
  const stack: [ts.Node, State][] = [[source, initial]];
  for (let top = stack.pop(); top; top = stack.pop()) {
    const [node, inherited] = top;
    const state = visit(node, inherited);
    const children: ts.Node[] = [];
    node.forEachChild((child) => void children.push(child));
    for (const child of children.reverse()) stack.push([child, state]);
  }
}
