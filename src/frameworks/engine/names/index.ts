// Names that something outside the compiled code relies on. These rows make no package count as modelled.
import type { Recognition } from '../recognition.ts';
import { pinDecorated } from './decorated.ts';
import { pinGiven } from './given.ts';
import { pinReadNames } from './read-names.ts';
import { pinRuntimeProtocols } from './runtime.ts';

/** It runs once every effect is known. The most telling reasons come first. */
export function pinNames(cx: Recognition): void {
  pinDecorated(cx);
  pinReadNames(cx);
  pinRuntimeProtocols(cx);
  pinGiven(cx);
}
