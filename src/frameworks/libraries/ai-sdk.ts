// The hooks of the AI SDK, which post to a route of the project.
import type { Library } from '../engine/library.ts';

export const aiSdk: Library = {
  name: 'ai-sdk',
  sorts: [
    { sort: 'package', path: ['<@ai-sdk/{react,vue,svelte}>', '<ai/{react,vue,svelte}>'] },
    { sort: 'chat', path: ['$package.useChat()', '$package.Chat()'] },
    { sort: 'completion', path: '$package.{useCompletion,experimental_useObject}()' },
  ],
  requests: [
    {
      call: '$chat.{sendMessage,append,handleSubmit,regenerate,reload}',
      url: 'client.api|client.transport.api|=/api/chat',
      method: '=POST',
    },
    { call: '$completion.{complete,handleSubmit,submit}', url: 'client.api|=/api/completion', method: '=POST' },
  ],
};
