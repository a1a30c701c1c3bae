// Going: use `FlowReader` of flow/api.ts.
export * from '../../flow/results/objects.ts';
