package dev.ora2cass.source;

/** Where a run gets the moment that it reads the source at. */
public interface Snapshots {
  /** Fixes the present moment. Under {@code snapshot: slice} it is {@link Snapshot#NOW}. */
  Snapshot snapshot();

  /** Whether a snapshot that another process took can still be read. */
  boolean canStillRead(Snapshot snapshot);
}
