// The names that a translated template uses, and that no file declares. components/translation.ts lists them.
import type { Lowering } from './lowering.ts';
import { openObject } from './objects.ts';

export function declareIntrinsics(cx: Lowering): void {
  const { scope } = cx.at;
  scope.declare('$$props');
  scope.declare('$$self').variable = openObject(cx).variable;
  scope.declare('$$default').make = () => cx.within({ fn: cx.module }, () => cx.load(cx.exports, 'default'));
}
