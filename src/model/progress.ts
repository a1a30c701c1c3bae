export interface ProgressEvent {
  stage: string;
  status: 'started' | 'progress' | 'completed' | 'failed';
  message: string;
  /** From 0 to 1. */
  progress?: number;
  details?: Record<string, unknown>;
}

/** What every long call accepts. */
export interface RunOptions {
  signal?: AbortSignal;
  onProgress?: (event: ProgressEvent) => void;
}

/** The warnings of the `config` event, which every call sends while a tsconfig or a manifest cannot be read in full. */
export function configProblemsIn({ stage, details }: ProgressEvent): string[] {
  return stage === 'config' ? (details?.warnings as string[]) : [];
}
