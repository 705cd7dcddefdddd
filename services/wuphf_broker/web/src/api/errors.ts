/** A failed request, with a sentence that a person can act on. */
export class ApiError extends Error {
  /** Undefined if no answer came. */
  readonly status: number | undefined;

  constructor(message: string, status?: number) {
    super(message);
    this.status = status;
  }

  static unreachable(): ApiError {
    return new ApiError("The office does not answer. Is “wuphf up” still running?");
  }

  static async from(response: Response): Promise<ApiError> {
    // A proxy in front of the broker answers in a format of its own.
    const body: { message?: string } | null = await response.json().catch(() => null);
    return new ApiError(
      body?.message ?? `The office answered with status ${response.status}.`,
      response.status,
    );
  }
}

/** Whether the same request may succeed later. */
export function isPassing(error: Error): boolean {
  return error instanceof ApiError && (!error.status || error.status === 429 || error.status >= 500);
}

export function isNotFound(error: unknown): boolean {
  return error instanceof ApiError && error.status === 404;
}
