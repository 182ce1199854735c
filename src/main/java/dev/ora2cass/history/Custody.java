package dev.ora2cass.history;

/** What is known of who has written to a table. */
public enum Custody {
  /** It is as ora2cass left it, so every difference is the source's doing. */
  EXCLUSIVE,
  /**
   * Format 1 recorded it. That shows other writers' values and row deletes, but not all deletes.
   */
  FORMAT_ONE,
  /**
   * A run was interrupted, so there is no exact baseline. Only write times protect other writers.
   */
  UNFINISHED,
  /** This run has already established its right to the table, and written to it. */
  WRITING,

  /** Another writer has changed it. */
  SHARED,
  /** It has rows, and no record accounts for them. */
  UNRECORDED,
  /** Its rows came from another source. */
  OTHER_SOURCE,
  /** A run was interrupted so long ago that Cassandra may have forgotten the deletes since. */
  ABANDONED;

  /** Whether any missing or changed row could be another writer's doing. */
  public boolean isShared() {
    return this == SHARED || this == UNRECORDED || this == OTHER_SOURCE || this == ABANDONED;
  }
}
