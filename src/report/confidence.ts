/** At this confidence and below, a chain rests on a guess. */
export const VERIFY_MANUALLY = 0.6;
