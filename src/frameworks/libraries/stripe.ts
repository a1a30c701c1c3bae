// Checked against the types of stripe 23.4.0.
// Not recognised: on a client known only by its type, a resource four levels deep, which is an unresolved call.
import type { LibraryRules } from '../../model/rules.ts';

export const stripe: LibraryRules = {
  name: 'stripe',
  sorts: [{ sort: 'client', path: ['<stripe>()', '<stripe>#', '<stripe>.Stripe#', '$client.withStripeContext()'] }],
  harmless: ['$client.{set*,get*}'],
  effects: [
    {
      call: ['$client.rawRequest', '$client.*.*', '$client.*.*.*', '$client.*.*.*.*'],
      // These check signatures and build URLs without a request.
      unless: { '{member}': '^(constructEvent|generateTestHeader|verifyHeader|authorizeUrl)' },
      category: 'external_call',
      target: 'api.stripe.com',
      operation: '{member}',
    },
  ],
  // A chain of members is followed only four deep. Taking `v2` for the client lets its longer chains start afresh.
  flows: [{ call: ['<stripe>', '<stripe>.Stripe'], from: 'result', to: 'result.v2' }],
};
